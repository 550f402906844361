package web

import (
	"context"
	"errors"
	"strings"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/learn"
)

// job is long work that an administrator started, and watches.
type job struct {
	Running, Imports bool
	// Phase names the part that is running, of which Done of Total units of one Stage are finished.
	Phase, Stage string
	Done, Total  int
	// Finished names the phases that are over.
	Finished []string
	Imported desk.Imported
	// Untested says why the history was too little for a back-test.
	Failure, Untested string
}

// phase is one part of a job.
type phase struct {
	name string
	run  func(context.Context, learn.Progress) error
}

func (s *setup) update(change func(*job)) {
	_ = s.edit(func(now *setupState) error { change(&now.job); return nil })
}

// start runs the phases in turn, beyond the end of the request.
func (c *Console) start(imports bool, phases ...phase) error {
	s := &c.setup
	return s.edit(func(now *setupState) error {
		if now.job.Running || s.ctx.Err() != nil {
			return errBusy
		}
		now.job = job{Running: true, Imports: imports, Phase: phases[0].name}
		s.working.Go(func() {
			var failure string
			if err := s.run(phases); err != nil {
				failure = c.explain(err).Text
			}
			s.update(func(j *job) { j.Running, j.Failure = false, failure })
		})
		return nil
	})
}

func (s *setup) run(phases []phase) error {
	for _, p := range phases {
		s.update(func(j *job) { j.Phase, j.Stage, j.Done, j.Total = p.name, "", 0, 0 })
		err := p.run(s.ctx, func(stage string, done, total int) {
			s.update(func(j *job) { j.Stage, j.Done, j.Total = stage, done, total })
		})
		if err != nil {
			return err
		}
		s.update(func(j *job) { j.Finished = append(j.Finished, p.name) })
	}
	return nil
}

func (v *visit) backtesting() phase {
	return phase{"Back-testing", func(ctx context.Context, progress learn.Progress) error {
		err := v.desk.Backtest(ctx, v.who, progress)
		if errors.Is(err, backtest.ErrUntestable) {
			reason := strings.TrimSuffix(strings.TrimPrefix(err.Error(), backtest.ErrUntestable.Error()+": "), ", or the random split")
			v.setup.update(func(j *job) { j.Untested = sentence(reason) })
			return nil
		}
		return err
	}}
}

func (v *visit) startBacktest() error {
	if err := v.start(false, v.backtesting()); err != nil {
		return err
	}
	return v.redirect("/performance/backtest")
}

// startImport keeps the upload until its tickets are stored, so that a failure leads back to its columns.
func (v *visit) startImport(u *upload) error {
	storing := phase{"Storing the tickets", func(ctx context.Context, progress learn.Progress) error {
		history, err := u.history(ctx)
		if err != nil {
			return err
		}
		counts, err := v.desk.Import(ctx, v.who, history, progress)
		if err != nil {
			return err
		}
		return v.setup.edit(func(now *setupState) error {
			now.job.Imported, now.upload = counts, nil
			u.remove()
			return nil
		})
	}}
	training := phase{"Training", func(ctx context.Context, progress learn.Progress) error {
		return v.desk.Train(ctx, v.who, nil, progress)
	}}
	return v.start(true, storing, training, v.backtesting())
}
