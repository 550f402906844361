package blend

import (
	"context"
	"math/rand/v2"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/parallel"
	"github.com/firsthop/firsthop/ticket"
)

// Train learns from a history in filing order.
func Train(ctx context.Context, history []ticket.Ticket, options learn.Options) (learn.Ranker, error) {
	if err := options.SetParams(nil); err != nil {
		return nil, err
	}
	r := newRanker()
	if err := r.train(ctx, history, options); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Ranker) train(ctx context.Context, history []ticket.Ticket, options learn.Options) error {
	random := rand.New(rand.NewPCG(options.Seed, 0))
	timeline := ticket.Timeline(history)
	filed, bounced := plan(history, timeline, random)
	replay := replay{Ranker: r, history: history, timeline: timeline, waiting: inTimeOrder(filed, bounced)}
	if err := replay.run(ctx, options.Progress); err != nil {
		return err
	}
	const stage = "weighing the signals"
	options.Progress.Report(stage, 0, 2)
	filed, bounced = scored(filed), scored(bounced)
	r.fitted.Highest = highest(filed, r.columns)
	var outcomes []outcome
	r.fitted.New, outcomes = fit(ctx, filed, len(r.columns), random)
	r.fitted.Calibration = calibrate(outcomes)
	options.Progress.Report(stage, 1, 2)
	r.fitted.Bounces = len(bounced)
	r.fitted.Bounced = refined(ctx, &r.fitted.New, bounced, random)
	r.ledger.describe(history)
	options.Progress.Report(stage, 2, 2)
	return ctx.Err()
}

// refined adds to a panel what the examples teach beyond it.
func refined(ctx context.Context, base *panel, examples []*example, random *rand.Rand) panel {
	parallel.For(len(examples), func(i int) {
		x := examples[i]
		odds := make([]float32, x.x.Rows)
		base.Whole.score(x.x, odds)
		for row := range odds {
			x.priors[row] += odds[row] - priorOdds(&x.x, row)
		}
	})
	beyond, _ := fit(ctx, examples, len(base.Whole.Linear), random)
	return panel{merged(1, &base.Whole, &beyond.Whole), merged(1, &base.Sketch, &beyond.Sketch)}
}

func highest(examples []*example, columns []column) []float32 {
	values := make([]float32, len(columns))
	for c, column := range columns {
		if !column.Capped {
			continue
		}
		for _, x := range examples {
			for row := range x.x.Rows {
				values[c] = max(values[c], x.x.Row(row)[c])
			}
		}
	}
	return values
}
