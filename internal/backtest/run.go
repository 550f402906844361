package backtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/parallel"
	"github.com/firsthop/firsthop/ticket"
)

// Baseline names the ranker that reads nothing, which every study includes.
const Baseline = "busiest"

// Study is a finished back-test.
type Study struct {
	// Plan has its defaults filled in.
	Plan Plan
	// History is what was used, in filing order.
	History []ticket.Ticket
	// Trials follow the plan's order. They and the baseline tested the same tickets, in filing order.
	Trials   []Trial
	Baseline Trial
}

// Trial is one system's back-test.
type Trial struct {
	System
	// Live says that it learned from each event. Otherwise it was trained afresh for each block.
	Live     bool
	Outcomes []Outcome
	// Trainings counts the models trained, in the Training time. Ranking is the time for all tickets as filed.
	Trainings         int
	Training, Ranking time.Duration
}

// Run back-tests a history, given in any order. It reports to plan.Options.Progress.
func Run(ctx context.Context, history []ticket.Ticket, plan Plan) (*Study, error) {
	systems, err := plan.systems()
	if err != nil {
		return nil, err
	}
	plan.Split, plan.Precision = cmp.Or(plan.Split, ByTime), cmp.Or(plan.Precision, DefaultPrecision)
	study := &Study{Plan: plan, History: newest(ticket.Sorted(history), plan.Newest)}
	folds, err := plan.folds(study.History)
	if err != nil {
		return nil, err
	}
	for i, system := range systems {
		label := system.Name()
		if len(systems) > 1 {
			label += fmt.Sprintf(" (%d of %d)", i+1, len(systems))
		}
		trial, err := study.try(ctx, system, folds, label)
		if err != nil {
			return nil, err
		}
		study.Trials = append(study.Trials, trial)
	}
	study.Baseline, err = study.try(ctx, System{Ranker: Baseline, options: firsthop.Options{Ranker: Baseline}}, folds, Baseline)
	return study, err
}

func (s *Study) try(ctx context.Context, system System, folds []fold, label string) (Trial, error) {
	trial := Trial{System: system}
	for i, f := range folds {
		progress := s.progress(label, i, len(folds))
		judge, err := trial.train(ctx, f.known(), s.Plan.Precision, progress)
		if err != nil {
			return trial, err
		}
		if trial.Live = s.Plan.Live && judge.model.CanLearn(); trial.Live {
			var tested []int
			for _, f := range folds {
				tested = append(tested, f.tested...)
			}
			err = trial.replay(ctx, judge, s.History, tested, s.progress(label, 0, 1))
			return trial, err
		}
		if err := trial.test(ctx, judge, s.History, f.tested, progress); err != nil {
			return trial, err
		}
	}
	return trial, nil
}

// progress says, before each stage, whose it is.
func (s *Study) progress(label string, fold, folds int) learn.Progress {
	if folds > 1 {
		label += fmt.Sprintf(", block %d of %d", fold+1, folds)
	}
	return func(stage string, done, total int) { s.Plan.Options.Progress.Report(label+": "+stage, done, total) }
}

func (t *Trial) train(ctx context.Context, known []ticket.Ticket, precision float64, progress learn.Progress) (*judge, error) {
	options, began := t.options, time.Now()
	options.Progress = progress
	model, err := firsthop.Train(ctx, known, options)
	if err != nil {
		return nil, err
	}
	t.Trainings++
	t.Training += time.Since(began)
	return newJudge(model, known, precision), nil
}

// test ranks tickets on all cores.
func (t *Trial) test(ctx context.Context, j *judge, history []ticket.Ticket, tested []int, progress learn.Progress) error {
	outcomes := make([]Outcome, len(tested))
	each := func(stage string, job func(i int)) error {
		var mutex sync.Mutex
		done := 0
		return parallel.Chunks(ctx, len(tested), 4, func(from, to int) {
			for i := from; i < to; i++ {
				job(i)
			}
			mutex.Lock()
			defer mutex.Unlock()
			done += to - from
			progress.Report(stage, done, len(tested))
		})
	}
	began := time.Now()
	if err := each("ranking", func(i int) { outcomes[i] = j.asFiled(&history[tested[i]]) }); err != nil {
		return err
	}
	t.Ranking += time.Since(began)
	err := each("ranking after bounces", func(i int) { j.afterBounce(&outcomes[i]) })
	t.Outcomes = append(t.Outcomes, outcomes...)
	return err
}

// replay ranks each tested ticket as it is filed, and teaches the model every event in between.
func (t *Trial) replay(ctx context.Context, j *judge, history []ticket.Ticket, tested []int, progress learn.Progress) error {
	events := ticket.Timeline(history)
	isNext := func(event ticket.Event) bool {
		return event.Kind == ticket.WasFiled && int(event.Ticket) == tested[len(t.Outcomes)]
	}
	for _, event := range events[slices.IndexFunc(events, isNext):] {
		subject := &history[event.Ticket]
		if isNext(event) {
			began := time.Now()
			outcome := j.asFiled(subject)
			t.Ranking += time.Since(began)
			j.afterBounce(&outcome)
			t.Outcomes = append(t.Outcomes, outcome)
			progress.Report("ranking and learning", len(t.Outcomes), len(tested))
		}
		if len(t.Outcomes) == len(tested) {
			break
		}
		if err := cmp.Or(ctx.Err(), j.learn(subject.After(event))); err != nil {
			return err
		}
	}
	return nil
}
