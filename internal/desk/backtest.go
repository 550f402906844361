package desk

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

const (
	backtestDocument = "backtest"
	// maxBacktested is how many of the newest tickets a back-test trains and tests on.
	maxBacktested = 100_000
)

// Backtest is a desk's newest back-test. It names no expert and no ticket, so any viewer may read it,
// and there is nothing in it to forget.
type Backtest struct {
	backtest.Analysis
	Finished time.Time
}

// Backtest tests the active model's recipe on the stored history, learning live as the service does,
// and keeps the result. Too short a history gives [backtest.ErrUntestable].
func (d *Desk) Backtest(ctx context.Context, who Caller, progress learn.Progress) error {
	if err := who.Check(ToAdminister); err != nil {
		return err
	}
	s, recipe := d.settings.Load(), d.options.Recipe
	if m := d.model.Load(); m != nil {
		recipe = m.version.Recipe
	}
	history, err := d.newestHistory(ctx, s, progress)
	if err != nil {
		return err
	}
	plan := backtest.Plan{Options: recipe.Options(), Live: true, Precision: s.Policy.Precision}
	if plan.Options.Progress = progress; recipe.Ranker != "" {
		plan.Rankers = []string{recipe.Ranker}
	}
	if recipe.Vectors != "" {
		plan.Vectors = []string{recipe.Vectors}
	}
	study, err := backtest.Run(ctx, history, plan)
	if err != nil {
		return err
	}
	result := Backtest{nameless(study.Analyse()), now()}
	return d.store.Write(ctx, func(tx *store.Tx) error {
		return cmp.Or(tx.SetDocument(backtestDocument, result), s.audit(tx, who, store.Event{Kind: "back-test run", Note: result.Verdict.Headline}))
	})
}

func (d *Desk) newestHistory(ctx context.Context, s *settings, progress learn.Progress) (history []ticket.Ticket, err error) {
	err = d.store.Read(ctx).Visit(store.Filter{}, math.MaxInt64, maxBacktested, func(r *store.Record, _ int) bool {
		history = append(history, s.Evidence(&r.Case))
		progress.Report("reading the tickets", len(history), min(len(history)+int(r.Number)-1, maxBacktested))
		return true
	})
	return history, err
}

func nameless(a *backtest.Analysis) backtest.Analysis {
	const beforeName = " simply go to "
	verdict := a.Verdict
	if reason, _, named := strings.Cut(verdict.Reason, beforeName); named {
		verdict.Reason = reason + beforeName + "the busiest expert"
	}
	return backtest.Analysis{
		Verdict: verdict, Scope: a.Scope, Chosen: a.Chosen, Baseline: a.Baseline, Dispatch: a.Dispatch,
		WithinK: a.WithinK, Coverage: a.Coverage, Calibration: a.Calibration, OverTime: a.OverTime,
	}
}

// LastBacktest returns the newest back-test, or nil if none has been run.
func (d *Desk) LastBacktest(ctx context.Context, who Caller) (result *Backtest, err error) {
	if err := who.Check(ToView); err != nil {
		return nil, err
	}
	err = d.store.Read(ctx).Document(backtestDocument, &result)
	return result, err
}
