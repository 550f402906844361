package desk

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/store"
)

const (
	trainerDocument = "trainer"
	// A process holds the lease on training while it keeps writing its progress.
	heartbeat   = time.Second
	leaseLength = 30 * time.Second
)

// Training says what training is doing, on whichever replica.
type Training struct {
	Waiting bool `json:"waiting"`
	Running bool `json:"running"`
	// Done of the stage's Total units are finished. Total is 0 where there is nothing to count.
	Stage string `json:"stage,omitempty"`
	Done  int    `json:"done,omitempty"`
	Total int    `json:"total,omitempty"`
	// Finished and Error are those of the last run.
	Finished time.Time `json:"finished,omitzero"`
	Error    string    `json:"error,omitempty"`
}

// trainer is the stored state of training. A request outlives the process that was serving it.
type trainer struct {
	Training
	// Asked and Served count requests. Recipe is the newest one's, if it named any.
	Asked  int           `json:"asked"`
	Served int           `json:"served"`
	Recipe *store.Recipe `json:"recipe,omitempty"`
	Holder int64         `json:"holder,omitempty"`
	Heard  time.Time     `json:"heard,omitzero"`
	// Basis is that of the last run that succeeded, with Resolved tickets.
	Basis    store.Basis `json:"basis"`
	Resolved int         `json:"resolved"`
}

var errLeased = errors.New("another process is training")

func readTrainer(r store.Reader) (t trainer, err error) {
	err = r.Document(trainerDocument, &t)
	return t, err
}

func (t *trainer) leased() bool { return t.Holder != 0 && now().Sub(t.Heard) < leaseLength }

func (t *trainer) report() Training {
	t.Running, t.Waiting = t.leased(), t.Asked > t.Served && !t.leased()
	return t.Training
}

func (d *Desk) editTrainer(ctx context.Context, edit func(*store.Tx, *trainer) error) (t trainer, err error) {
	err = d.store.Write(ctx, func(tx *store.Tx) error {
		if t, err = readTrainer(tx.Reader); err != nil {
			return err
		}
		if err := edit(tx, &t); err != nil {
			return err
		}
		return tx.SetDocument(trainerDocument, t)
	})
	return t, err
}

// Retrain asks a running service for a new model, by the given recipe or else the usual one.
// It returns at once; [Desk.Models] shows the progress.
func (d *Desk) Retrain(ctx context.Context, who Caller, recipe *store.Recipe) error {
	if err := who.Check(ToAdminister); err != nil {
		return err
	}
	if recipe != nil {
		if err := firsthop.Check(recipe.Options()); err != nil {
			return invalid("%v", err)
		}
	}
	_, err := d.askForTraining(ctx, recipe)
	return err
}

// Train is [Desk.Retrain] for a command: it trains in this process, or waits for the one that does.
func (d *Desk) Train(ctx context.Context, who Caller, recipe *store.Recipe, progress learn.Progress) error {
	if err := who.Check(ToAdminister); err != nil {
		return err
	}
	asked, err := d.editTrainer(ctx, func(_ *store.Tx, t *trainer) error {
		t.Asked, t.Recipe = t.Asked+1, recipe
		return nil
	})
	for err == nil {
		if err = d.trainIfDue(ctx, progress); err != nil && !errors.Is(err, errLeased) {
			return err
		}
		var t trainer
		if t, err = readTrainer(d.store.Read(ctx)); err == nil && t.Served >= asked.Asked {
			if t.Error != "" {
				return errors.New(t.Error)
			}
			return nil
		}
		progress.Report("in another process: "+t.Stage, t.Done, max(t.Total, 1))
		err = cmp.Or(err, sleep(ctx, heartbeat/4))
	}
	return err
}

func (d *Desk) askForTraining(ctx context.Context, recipe *store.Recipe) (trainer, error) {
	return d.editTrainer(ctx, func(tx *store.Tx, t *trainer) error {
		t.Asked, t.Recipe = t.Asked+1, recipe
		return tx.WakeUpkeep()
	})
}

var errNotDue = errors.New("no training is due")

// trainIfDue takes the lease and trains, for as long as there is a reason to.
func (d *Desk) trainIfDue(ctx context.Context, progress learn.Progress) error {
	for {
		holder := store.NewStamp()
		claimed, err := d.editTrainer(ctx, func(tx *store.Tx, t *trainer) error {
			if t.leased() {
				return errLeased
			}
			due, err := d.isDue(tx, t)
			if err == nil && !due {
				err = errNotDue
			}
			t.Holder, t.Heard, t.Stage, t.Done, t.Total = holder, now(), "starting", 0, 0
			return err
		})
		if err != nil {
			return ignore(err, errNotDue)
		}
		if err := d.trainLeased(ctx, claimed, progress); err != nil {
			return err
		}
	}
}

func (d *Desk) isDue(tx *store.Tx, t *trainer) (bool, error) {
	const afterFailure, outgrowsUpTo = 10 * time.Minute, 10_000
	since := now().Sub(t.Finished)
	switch {
	case t.Asked > t.Served:
		return true, nil
	case t.Error != "" && since < afterFailure:
		return false, nil
	case t.Basis.Forgotten < len(d.settings.Load().stored.Tombstones):
		return true, nil
	case tx.Locked.Model != 0 && d.options.Retention > 0 && since > retainedModelAge:
		return true, nil
	case tx.Locked.Model != 0 && d.options.RetrainEvery == 0:
		return false, nil
	case tx.Locked.Model != 0 && since >= d.options.RetrainEvery:
		return true, nil
	case t.Resolved > outgrowsUpTo:
		return false, nil
	}
	// A young desk does not wait for the schedule once its history has doubled.
	doubled := max(1, 2*t.Resolved)
	resolved, err := tx.Resolved(doubled)
	return resolved == doubled, err
}

// trainLeased keeps the lease alive during one run, and records how it ended.
func (d *Desk) trainLeased(ctx context.Context, claimed trainer, progress learn.Progress) error {
	held := func(ctx context.Context, edit func(*trainer)) error {
		_, err := d.editTrainer(ctx, func(_ *store.Tx, t *trainer) error {
			if t.Holder != claimed.Holder {
				return errLeased
			}
			edit(t)
			return nil
		})
		return err
	}
	var latest atomic.Pointer[Training]
	run := &trainingRun{Desk: d, claimed: claimed, progress: func(stage string, done, total int) {
		latest.Store(&Training{Stage: stage, Done: done, Total: total})
		progress.Report(stage, done, total)
	}}
	latest.Store(&claimed.Training)
	running, cancel := context.WithCancel(ctx)
	var beating sync.WaitGroup
	beating.Go(func() {
		for sleep(running, heartbeat) == nil {
			p := latest.Load()
			if err := held(running, func(t *trainer) { t.Heard, t.Stage, t.Done, t.Total = now(), p.Stage, p.Done, p.Total }); errors.Is(err, errLeased) {
				cancel()
			}
		}
	})
	failure := run.run(running)
	// Training takes several times the model's memory, which an idle process would keep for minutes.
	run.incumbent, run.unseen = nil, nil
	runtime.GC() // pooled scratch space outlives one collection
	debug.FreeOSMemory()
	cancel()
	beating.Wait()
	return errors.Join(failure, held(context.WithoutCancel(ctx), func(t *trainer) {
		if t.Holder = 0; errors.Is(failure, context.Canceled) || errors.Is(failure, ErrUnavailable) {
			return // the next upkeep tries again
		}
		t.Training, t.Served = Training{Finished: now()}, claimed.Asked
		if t.Asked == t.Served {
			t.Recipe = nil
		}
		if failure != nil {
			t.Error = failure.Error()
		} else {
			t.Basis, t.Resolved = run.basis, run.resolved
		}
	}))
}
