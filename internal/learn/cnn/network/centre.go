package network

import (
	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// Pooled values are all positive, and a thousand of them feed each tanh. A step that moves their weights
// the same way saturates it. So while training, each tower subtracts the running mean of its pooled values;
// at the end the mean goes into the bias, which leaves the paper's network.

// rowSum adds up rows.
type rowSum struct {
	sum  []float32
	rows int
}

func (s *rowSum) add(m kernel.Matrix) {
	if s.sum == nil {
		s.sum = make([]float32, m.Cols)
	}
	for i := range m.Rows {
		addTo(s.sum, m.Row(i))
	}
	s.rows += m.Rows
}

func (p *Pass) sumPooled(gradient *Gradient) {
	for side, run := range [...]towerRun{p.ticket, p.profile} {
		if run, ok := run.(*maxRun); ok {
			gradient.pooled[side].add(run.pooled)
		}
	}
}

// recentre moves the centres a share of the way to the means of the last step.
func (o *Optimiser) recentre(share float32) {
	for side, t := range [...]tower{o.net.ticket, o.net.profile} {
		t, ok := t.(*maxTower)
		if !ok {
			continue
		}
		if t.centre == nil {
			t.centre = make([]float32, t.dense.Weight.Rows)
		}
		rows := 0
		for _, gradient := range o.gradients {
			rows += gradient.pooled[side].rows
		}
		for _, gradient := range o.gradients {
			if pooled := &gradient.pooled[side]; pooled.rows > 0 {
				f32.AddScaled(t.centre, share/float32(rows), pooled.sum)
				clear(pooled.sum)
				pooled.rows = 0
			}
		}
	}
}

// Snapshot copies the word table and the weights, in the form that [Restore] takes.
func (n *Network) Snapshot() (words, weights []float32) {
	words, weights = append(words, n.Words.Data...), append(weights, n.Weights...)
	for _, t := range [...]tower{n.ticket, n.profile} {
		if t, ok := t.(*maxTower); ok {
			w := t.dense.Weight.In(weights)
			for i, centre := range t.centre {
				f32.AddScaled(t.dense.Bias.In(weights).Data, -centre, w.Row(i))
			}
		}
	}
	return words, weights
}
