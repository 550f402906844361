// Package busiest is the ranker that reads nothing: the floor that any other must clear.
package busiest

import (
	"context"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/ticket"
)

// window is how many of the newest resolved tickets decide the order. All-time counts break ties.
const window = 500

type saved struct {
	Experts []learn.Expert
	Shares  state.Array[float64] // of the window, one an expert
}

type ranker struct{ saved }

// Train counts who resolved the newest tickets.
func Train(_ context.Context, history []ticket.Ticket, options learn.Options) (learn.Ranker, error) {
	if err := options.SetParams(nil); err != nil {
		return nil, err
	}
	resolved := ticket.Resolutions(history)
	experts, place := learn.Resolvers(resolved)
	recent := resolved[max(0, len(resolved)-window):]
	shares := make([]float64, len(experts))
	for _, t := range recent {
		shares[place[t.Resolver]]++
	}
	for i := range shares {
		shares[i] /= float64(len(recent))
	}
	return &ranker{saved{Experts: experts, Shares: shares}}, nil
}

// Load reads what MarshalBinary wrote.
func Load(data []byte) (learn.Ranker, error) {
	var s saved
	if err := state.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	if len(s.Experts) == 0 || len(s.Shares) != len(s.Experts) ||
		slices.ContainsFunc(s.Shares, func(share float64) bool { return !(share >= 0 && share <= 1) }) {
		return nil, state.ErrInconsistent
	}
	return &ranker{s}, nil
}

func (r *ranker) Rank(_ ticket.Filed, request learn.Request) learn.Ranking {
	var ranking learn.Ranking
	for _, i := range learn.Best(r.Shares, request.Top) {
		ranking.Experts = append(ranking.Experts, learn.Candidate{Expert: r.saved.Experts[i].Name, Probability: r.Shares[i]})
	}
	return ranking
}

func (r *ranker) Experts() []learn.Expert { return slices.Clone(r.saved.Experts) }

func (r *ranker) MarshalBinary() ([]byte, error) { return state.Marshal(r.saved) }
