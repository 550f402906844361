package store

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"golang.org/x/time/rate"
)

const (
	// MaxAttempts is how often an action is tried. The waits grow, and add up to about half a day.
	MaxAttempts = 12
	// spareAttempts are for tries that a crash or the database cut short.
	spareAttempts = 12
	actTimeout    = time.Minute
	actQueue      = "actions"
	upkeepQueue   = "upkeep"
)

type actJob struct {
	Key string `json:"key"`
}

func (actJob) Kind() string { return "act" }

type upkeepJob struct{}

func (upkeepJob) Kind() string { return "upkeep" }

// Workers do a desk's jobs. Each job goes to one of the replicas.
type Workers struct {
	// Act makes an action. After an error it is called again.
	Act func(ctx context.Context, key string) error
	// Upkeep is called every minute, and after [Tx.WakeUpkeep]. Calls may overlap.
	Upkeep func(ctx context.Context) error
}

type worker[T river.JobArgs] struct {
	river.WorkerDefaults[T]
	timeout time.Duration
	work    func(context.Context, T) error
}

func (w *worker[T]) Timeout(*river.Job[T]) time.Duration { return w.timeout }

func (w *worker[T]) Work(ctx context.Context, job *river.Job[T]) error { return w.work(ctx, job.Args) }

func upkeepOptions() river.InsertOpts { return river.InsertOpts{Queue: upkeepQueue, MaxAttempts: 1} }

// WakeUpkeep has upkeep run soon.
func (tx *Tx) WakeUpkeep() error { return tx.enqueue(upkeepJob{}, upkeepOptions()) }

func (tx *Tx) enqueue(job river.JobArgs, options river.InsertOpts) error {
	tx.changed++
	_, err := tx.store.jobs.Load().InsertTx(tx.ctx, tx.tx, job, &options)
	return unavailable(err)
}

// Work does jobs until stop is called, which cancels those that are running and waits for them.
func (s *Store) Work(ctx context.Context, w Workers, log *slog.Logger) (stop func() error, err error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, &worker[actJob]{timeout: actTimeout, work: func(ctx context.Context, job actJob) error { return w.Act(ctx, job.Key) }})
	river.AddWorker(workers, &worker[upkeepJob]{timeout: 48 * time.Hour, work: func(ctx context.Context, _ upkeepJob) error { return w.Upkeep(ctx) }})
	everyMinute := river.NewPeriodicJob(river.PeriodicInterval(time.Minute),
		func() (river.JobArgs, *river.InsertOpts) { return upkeepJob{}, new(upkeepOptions()) }, &river.PeriodicJobOpts{RunOnStart: true})
	client, err := river.NewClient(s.dialect.jobs(s.write), &river.Config{
		Workers: workers, PeriodicJobs: []*river.PeriodicJob{everyMinute},
		Queues:   map[string]river.QueueConfig{actQueue: {MaxWorkers: 8}, upkeepQueue: {MaxWorkers: 2}},
		PollOnly: true, FetchPollInterval: 250 * time.Millisecond,
		JobTimeout: actTimeout, RescueStuckJobsAfter: actTimeout + 5*time.Second, CompletedJobRetentionPeriod: time.Hour,
		Logger: slog.New(warnings{log.Handler(), rate.NewLimiter(rate.Every(10*time.Second), 5)}),
	})
	if err != nil {
		return nil, err
	}
	release, err := s.claim(ctx, s)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := client.Start(ctx); err != nil {
		return nil, errors.Join(unavailable(err), release())
	}
	s.jobs.Store(client)
	return func() error {
		ctx, cancel := context.WithTimeout(ctx, actTimeout)
		defer cancel()
		return errors.Join(client.StopAndCancel(ctx), release())
	}, nil
}

// warnings keeps River's routine reports out of the log, and its complaints during an outage few.
type warnings struct {
	slog.Handler
	limiter *rate.Limiter
}

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level) && w.limiter.Allow()
}
