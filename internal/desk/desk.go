// Package desk is the running service: it takes an event, decides, stores, acts and learns.
// It is the one Go face of the dispatcher. Every method that takes a [Caller] enforces that
// caller's role and clearance itself, so the HTTP API and the commands hold no rules of their own.
package desk

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Every error of a desk is one of these, or a fault of its own.
var (
	ErrToken       = errors.New("the token is missing or wrong")
	ErrForbidden   = errors.New("not allowed")
	ErrNotFound    = store.ErrNotFound
	ErrInvalid     = dispatch.ErrInvalid
	ErrConflict    = dispatch.ErrConflict
	ErrUnavailable = store.ErrUnavailable
	ErrNoModel     = errors.New("there is no model yet: import a history with \"firsthop import FILE\", or resolve a first ticket")
)

// patience is how long a short piece of work waits for the database.
const patience = 15 * time.Second

// Options set up a desk. Only Location is needed.
type Options struct {
	Location store.Location
	// Recipe trains new models. Without one, the active model's recipe is used again.
	Recipe store.Recipe
	// RetrainEvery and Retention, the age at which ended tickets are deleted, are zero for never.
	RetrainEvery, Retention time.Duration
	// AdminToken is accepted as an administrator's, and never stored.
	AdminToken string
	Outlets    []Outlet
	Log        *slog.Logger
}

// Desk is one process's hold on a desk. Its methods are safe to call concurrently.
type Desk struct {
	options Options
	store   *store.Store
	log     *slog.Logger
	metrics *metrics

	settings   atomic.Pointer[settings]
	refreshing refreshing
	model      atomic.Pointer[activeModel]
	loading    sync.Mutex
	unloadable int64 // the activation whose model is damaged

	// ticketLocks spare this process's requests for one ticket from retrying against each other.
	ticketLocks [1024]sync.Mutex
	lockSeed    maphash.Seed

	topics topicCache
	stop   func() error
}

// Open connects to a desk, and creates it if need be. Nothing runs by itself until [Desk.Start].
func Open(ctx context.Context, options Options) (*Desk, error) {
	if err := firsthop.Check(options.Recipe.Options()); err != nil {
		return nil, err
	}
	s, err := store.Open(ctx, options.Location)
	if err != nil {
		return nil, err
	}
	d := &Desk{
		options: options, store: s, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
		lockSeed: maphash.MakeSeed(), stop: func() error { return nil },
	}
	d.metrics = newMetrics(d)
	if err := d.refresh(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return d, nil
}

// Start loads the active model. Until [Desk.Close], the desk then follows what other processes
// write, times tickets out, retrains, and makes outside actions.
func (d *Desk) Start(ctx context.Context) error {
	if err := d.LoadModel(ctx); err != nil {
		return err
	}
	stopJobs, err := d.store.Work(ctx, store.Workers{Act: d.act, Upkeep: d.upkeep}, d.log)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	loops.Go(func() { d.repeat(ctx, "following the settings", 100*time.Millisecond, d.refresh) })
	loops.Go(func() { d.repeat(ctx, "following the model", 100*time.Millisecond, d.LoadModel) })
	loops.Go(func() { d.repeat(ctx, "timing tickets out", 500*time.Millisecond, d.sweep) })
	loops.Go(func() { d.repeat(ctx, "watching precision", 500*time.Millisecond, d.watchPrecision) })
	loops.Go(func() { d.repeat(ctx, "taking snapshots", 5*time.Second, d.snapshot) })
	d.stop = func() error {
		cancel()
		loops.Wait()
		return stopJobs()
	}
	return nil
}

// Close stops the background work, finishes the writes that are waiting, and disconnects.
func (d *Desk) Close() error { return errors.Join(d.stop(), d.store.Close()) }

// Ready reports whether the desk can rank.
func (d *Desk) Ready() bool { return d.model.Load() != nil }

// repeat runs a task until ctx ends. It logs when the task starts to fail, and when it works again.
func (d *Desk) repeat(ctx context.Context, task string, pause time.Duration, f func(context.Context) error) {
	for failing := false; sleep(ctx, pause) == nil; {
		limited, cancel := context.WithTimeout(ctx, 10*time.Minute)
		err := f(limited)
		cancel()
		switch {
		case ctx.Err() != nil:
		case err != nil && !failing:
			d.log.Error("a task is failing", "task", task, "error", err)
		case err == nil && failing:
			d.log.Info("a task works again", "task", task)
		}
		failing = err != nil
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

// retry runs f until it has not lost a race with another writer.
func (d *Desk) retry(ctx context.Context, f func(*settings) error) error {
	for {
		if err := f(d.settings.Load()); !errors.Is(err, store.ErrStale) {
			return err
		}
		if err := d.refresh(ctx); err != nil {
			return err
		}
	}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

func invalid(format string, args ...any) error {
	return dispatch.Refusal(ErrInvalid, format, args...)
}

func notFound(kind string, name any) error {
	return dispatch.Refusal(ErrNotFound, "there is no %s %#v", kind, name)
}
