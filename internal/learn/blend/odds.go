package blend

import (
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
)

// leaders is how many candidates get a second look.
const leaders = 23

// panel is a mixer, and a small copy of it, which costs a fraction and tells well enough who is far behind.
type panel struct{ Whole, Sketch mixer }

func (p *panel) restore(columns int) bool {
	return p.Whole.restore(columns) && p.Sketch.restore(columns)
}

// odds gives the log-odds of the named candidates, and then of a newcomer.
func (p *panel) odds(q *query) []float32 {
	odds := p.Sketch.scoreColumns(q.table, &q.sums)[:q.candidates()]
	chosen := append(learn.Best(odds[:q.named()], leaders), q.newcomer())
	better := make([]float32, len(chosen))
	p.Whole.score(q.gather(chosen, &q.gathered), better)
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
