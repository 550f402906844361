package network

import (
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
)

// head turns the towers' vectors, a row for each pair, into log-odds.
type head interface{ newRun() headRun }

// headRun is a head with one goroutine's scratch space.
type headRun interface {
	forward(odds []float32, xs, xq kernel.Matrix, mode Mode)
	// backward sets dxs and dxq.
	backward(gradient []float32, dxs, dxq, xs, xq kernel.Matrix, dOdds []float32)
}

// Mode says what a forward pass is for. The zero value only scores.
type Mode struct {
	// Training keeps what a backward pass needs.
	Training bool
	// Dropout is the share of the pooled values and of the head's hidden units to silence.
	Dropout float32
	Random  *rand.Rand
}

// paperHead is the similarity matrix, the join, a hidden layer and a two-way softmax.
type paperHead struct {
	similarity *nn.Dense // M: hidden x hidden
	hidden     *nn.Dense // [x_s; sim; x_q] x hidden
	logits     *nn.Dense // hidden x (no, yes)
}

func newPaperHead(n *Network) *paperHead {
	size := n.Shape.Hidden
	return &paperHead{
		similarity: n.add(nn.NewLinear(&n.layout, size, size)),
		hidden:     n.add(nn.NewDense(&n.layout, 2*size+1, size)),
		logits:     n.add(nn.NewDense(&n.layout, size, 2)),
	}
}

type paperRun struct {
	*paperHead
	dropout                        nn.Dropout
	mapped, joined, units, classes kernel.Matrix
	dMapped, dJoined, dUnits       kernel.Matrix
}

func (h *paperHead) newRun() headRun { return &paperRun{paperHead: h} }

func (r *paperRun) forward(odds []float32, xs, xq kernel.Matrix, mode Mode) {
	pairs, size := xq.Rows, xq.Cols
	r.similarity.Forward(r.mapped.Resize(pairs, size), xs)
	r.joined.Resize(pairs, 2*size+1)
	for i := range pairs {
		joined := r.joined.Row(i)
		copy(joined, xs.Row(i))
		joined[size] = f32.DotProduct(r.mapped.Row(i), xq.Row(i))
		copy(joined[size+1:], xq.Row(i))
	}
	r.hidden.Forward(r.units.Resize(pairs, size), r.joined)
	f32.ReLUInPlace(r.units.Data)
	r.dropout.Forward(r.units.Data, mode.Dropout, mode.Random)
	r.logits.Forward(r.classes.Resize(pairs, 2), r.units)
	for i := range odds {
		odds[i] = r.classes.Data[2*i+1] - r.classes.Data[2*i]
	}
}

func (r *paperRun) backward(gradient []float32, dxs, dxq, xs, xq kernel.Matrix, dOdds []float32) {
	pairs, size, dClasses := xq.Rows, xq.Cols, r.classes
	for i, d := range dOdds {
		dClasses.Data[2*i], dClasses.Data[2*i+1] = -d, d
	}
	r.logits.Backward(gradient, r.dUnits.Resize(pairs, size), r.units, dClasses)
	r.dropout.Backward(r.dUnits.Data)
	nn.ReLUBackward(r.dUnits.Data, r.units.Data)
	r.hidden.Backward(gradient, r.dJoined.Resize(pairs, 2*size+1), r.joined, r.dUnits)
	r.dMapped.Resize(pairs, size)
	for i := range pairs {
		dJoined := r.dJoined.Row(i)
		copy(dxq.Row(i), dJoined[size+1:])
		f32.AddScaled(dxq.Row(i), dJoined[size], r.mapped.Row(i))
		f32.Scale(r.dMapped.Row(i), xq.Row(i), dJoined[size])
	}
	r.similarity.Backward(gradient, dxs, xs, r.dMapped)
	for i := range pairs {
		addTo(dxs.Row(i), r.dJoined.Row(i)[:size])
	}
}
