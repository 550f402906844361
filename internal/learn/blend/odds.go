package blend

import (
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// leaders is how many candidates get a second look.
const leaders = 23

// panel is a mixer, and one of its members alone, which costs a fraction and tells well enough who is far behind.
type panel struct{ All, One mixer }

func (p *panel) restore(columns int) bool { return p.All.restore(columns) && p.One.restore(columns) }

// odds gives the log-odds of the named candidates, and then of a newcomer.
func (p *panel) odds(q *query) []float32 {
	q.odds = kernel.Grow(q.odds, q.candidates())
	odds := q.odds
	p.One.score(q.rows(), odds)
	chosen := append(learn.Best(odds[:q.named()], leaders), q.newcomer())
	better := make([]float32, len(chosen))
	p.All.score(q.gather(chosen, &q.gathered), better)
	// Each mixer's scores are only good up to a constant of its own.
	var shift float32
	for i, candidate := range chosen {
		shift += (odds[candidate] - better[i]) / float32(len(chosen))
	}
	for i, candidate := range chosen {
		odds[candidate] = better[i] + shift
	}
	return slices.Delete(odds, q.named(), q.newcomer())
}
