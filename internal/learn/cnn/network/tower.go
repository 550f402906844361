package network

import (
	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
)

// tower turns one side's sentences into one vector each.
type tower interface {
	newRun() towerRun
	// stride is the distance between a canvas's rows.
	stride() int
	// size is the length of a sentence's vector.
	size() int
}

// towerRun is a tower with one goroutine's scratch space. Its methods are called in this order,
// pool and unpool once for each sentence.
type towerRun interface {
	begin(sentences int, training bool)
	pool(i int, x *canvas)
	output(mode Mode) kernel.Matrix
	// backward may overwrite dOutput.
	backward(gradient []float32, dOutput kernel.Matrix)
	unpool(gradient []float32, i int, x, dx *canvas)
}

// maxTower is the paper's: wide convolution of each row alone, ReLU, folding, k-max pooling, dense, tanh.
type maxTower struct {
	net     *Network
	words   int
	filters nn.Param  // filters * (bias, then width * channels taps) x d
	dense   *nn.Dense // filters * k * d/2 x hidden
	// centre is taken off the pooled values while training: centre.go says why.
	centre []float32
}

func newMaxTower(n *Network, words int) *maxTower {
	s, taps := n.Shape, n.Shape.Width*n.Shape.channels()
	return &maxTower{
		net: n, words: words,
		filters: n.layout.Add(s.Filters*(1+taps), s.D, nn.Bound(taps)),
		dense:   n.add(nn.NewDense(&n.layout, s.Filters*s.K*s.D/2, s.Hidden)),
	}
}

// stride adds a cache line, so that the rows spread over all of the cache's sets.
func (t *maxTower) stride() int { return t.net.Shape.channels()*t.net.Shape.D + 16 }

func (t *maxTower) size() int { return t.net.Shape.Hidden }

type maxRun struct {
	*maxTower
	training           bool
	dropout            nn.Dropout
	pooler             kernel.Pooler
	pooled, dPooled, y kernel.Matrix
	places             []int32 // where each pooled value came from
}

func (t *maxTower) newRun() towerRun {
	s := t.net.Shape
	r := &maxRun{maxTower: t, pooler: kernel.Pooler{Half: s.D / 2, Filters: s.Filters, K: s.K, Stride: t.stride()}}
	for shift := range s.Width {
		for channel := range s.channels() {
			r.pooler.Offsets = append(r.pooler.Offsets, shift*t.stride()+channel*s.D)
		}
	}
	return r
}

func (r *maxRun) begin(sentences int, training bool) {
	r.training = training
	r.pooled.Resize(sentences, r.dense.Weight.Rows)
	r.places = kernel.Grow(r.places, len(r.pooled.Data))
}

func (r *maxRun) pool(i int, x *canvas) {
	// Past a short sentence every position has the same value, so k of them stand for all.
	positions := min(x.length+r.pooler.K, r.words) + r.net.Shape.Width - 1
	r.pooler.Pool(r.pooled.Row(i), r.places[i*r.pooled.Cols:], x.Data, r.filters.In(r.net.Weights).Data, positions, r.training)
}

func (r *maxRun) output(mode Mode) kernel.Matrix {
	for i := 0; i < r.pooled.Rows && r.centre != nil; i++ {
		f32.Sub(r.pooled.Row(i), r.pooled.Row(i), r.centre)
	}
	r.dropout.Forward(r.pooled.Data, mode.Dropout, mode.Random)
	r.dense.Forward(r.y.Resize(r.pooled.Rows, r.dense.Weight.Cols), r.pooled)
	f32.TanhInPlace(r.y.Data)
	return r.y
}

func (r *maxRun) backward(gradient []float32, dOutput kernel.Matrix) {
	nn.TanhBackward(dOutput.Data, r.y.Data)
	r.dense.Backward(gradient, r.dPooled.Resize(r.pooled.Rows, r.pooled.Cols), r.pooled, dOutput)
	r.dropout.Backward(r.dPooled.Data)
}

func (r *maxRun) unpool(gradient []float32, i int, x, dx *canvas) {
	r.pooler.Unpool(dx.Data, r.filters.In(gradient).Data,
		r.dPooled.Row(i), r.places[i*r.pooled.Cols:], x.Data, r.filters.In(r.net.Weights).Data)
}
