package deep

import (
	"context"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/blend"
	"github.com/firsthop/firsthop/internal/learn/cnn"
	"github.com/firsthop/firsthop/internal/parallel"
	"github.com/firsthop/firsthop/ticket"
)

// Train learns from a history in filing order. Parameters go to the network.
func Train(ctx context.Context, history []ticket.Ticket, options learn.Options) (learn.Ranker, error) {
	r, past := &ranker{memory: &memory{}}, rewind(history)
	network, err := cnn.Attention.FitInTwo(ctx, past.known, past.later, options, func(early *cnn.Ranker) error {
		r.network = early
		if err := r.remember(ctx, past.known); err != nil {
			return err
		}
		if err := r.fitMixer(ctx, past, options); err != nil {
			return err
		}
		return r.remember(ctx, past.later)
	})
	if err != nil {
		return nil, err
	}
	r.network = network
	if r.liveRanker, err = trainBlend(ctx, history, options); err != nil {
		return nil, err
	}
	return r, nil
}

func trainBlend(ctx context.Context, history []ticket.Ticket, options learn.Options) (liveRanker, error) {
	base, err := blend.Train(ctx, history, learn.Options{Seed: options.Seed, Progress: options.Progress})
	if err != nil {
		return nil, err
	}
	return base.(liveRanker), nil
}

func (r *ranker) remember(ctx context.Context, tickets []*ticket.Ticket) error {
	if r.network.Read(ticket.Filed{}).Meaning() == nil {
		return nil
	}
	tickets = tickets[max(0, len(tickets)-remembered):]
	meanings := make([][]float32, len(tickets))
	if err := parallel.Each(ctx, len(tickets), func(i int) { meanings[i] = r.network.Read(tickets[i].AsFiled()).Meaning() }); err != nil {
		return err
	}
	for i, t := range tickets {
		r.memory.add(t, meanings[i])
	}
	return nil
}

// fitMixer tries the signals on the newest tickets, beside a blend that has not seen them either.
func (r *ranker) fitMixer(ctx context.Context, past moment, options learn.Options) error {
	newest := past.newest
	if len(newest) == 0 {
		return nil
	}
	base, err := trainBlend(ctx, past.history, options)
	if err != nil {
		return err
	}
	options.Progress.Report("Weighing the network", 0, 0)
	trials := make([]trial, len(newest))
	err = parallel.Each(ctx, len(newest), func(i int) {
		filed := newest[i].AsFiled()
		short, query := base.Rank(filed, learn.Request{Top: shortList}).Experts, r.network.Read(filed)
		trials[i] = trial{
			opinions: r.consult(mixer{1, 1}, short, nil, query, r.memory.nearest(query.Meaning(), filed.ID)),
			resolver: slices.IndexFunc(short, func(c learn.Candidate) bool { return c.Expert == newest[i].Resolver }),
		}
	})
	if err != nil {
		return err
	}
	r.mixer = fitMixer(slices.DeleteFunc(trials, func(t trial) bool { return t.resolver < 0 }))
	return nil
}
