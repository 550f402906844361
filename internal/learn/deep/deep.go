// Package deep is the blend with two costly signals more: the paper's network and, with BERT's vectors,
// similar tickets by meaning. They reorder the blend's short list. docs/network.md has the method.
package deep

import (
	"cmp"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/cnn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/ticket"
)

// shortList is how many of the blend's first choices the costly signals score.
const shortList = 36

// liveRanker is what the blend can do.
type liveRanker interface {
	learn.Ranker
	learn.Learner
	learn.Calibrated
}

type ranker struct {
	// The blend answers for the experts and the threshold: the short list keeps its total probability,
	// and the mixer is fitted to keep it calibrated.
	liveRanker
	network *cnn.Ranker
	memory  *memory
	mixer   mixer
}

func (r *ranker) Rank(t ticket.Filed, request learn.Request) learn.Ranking {
	asked := request
	if asked.Top > 0 {
		asked.Top += shortList
	}
	ranking, query := r.liveRanker.Rank(t, asked), r.network.Read(t)
	short := ranking.Experts[:min(len(ranking.Experts), shortList)]
	near := r.memory.nearest(query.Meaning(), t.ID)
	opinions := r.consult(r.mixer, short, t.Route, query, near)
	for i, probability := range r.mixer.mix(opinions) {
		short[i].Probability = probability
		if request.Explain {
			r.explain(&short[i], opinions[i], query, near)
		}
	}
	slices.SortStableFunc(ranking.Experts, func(a, b learn.Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	if request.Top > 0 {
		ranking.Experts = ranking.Experts[:min(len(ranking.Experts), request.Top)]
	}
	return ranking
}

// Learn teaches the blend and the similar tickets. The network learns only by retraining.
func (r *ranker) Learn(t ticket.Ticket) {
	r.liveRanker.Learn(t)
	if t.IsResolved() && r.memory.inUse() {
		r.memory.add(&t, r.network.Read(t.AsFiled()).Meaning())
	}
}

type saved struct {
	Blend, Network, Memory []byte
	Mixer                  mixer
}

func (r *ranker) MarshalBinary() (data []byte, err error) {
	s := saved{Mixer: r.mixer}
	if s.Blend, err = r.liveRanker.MarshalBinary(); err != nil {
		return nil, err
	}
	if s.Network, err = r.network.MarshalBinary(); err != nil {
		return nil, err
	}
	if s.Memory, err = r.memory.marshal(); err != nil {
		return nil, err
	}
	return state.Marshal(s)
}
