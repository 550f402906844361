package bert

import (
	"math"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// backtrace holds the gradients of a trace's values.
type backtrace struct {
	trace
	dInner, dH, dContext, dQKV, dShares kernel.Matrix
}

// backward adds the layer's gradient for the last forward pass of x. It spoils dy. No layer below
// learns, so it leaves out the gradient of x.
func (l *layer) backward(t *backtrace, gradient []float32, x, dy kernel.Matrix, ends []int) {
	l.normaliseBackward(l.norm2.In(gradient), l.norm2.In(l.weights), t.sum2, dy)
	l.narrow.Backward(gradient, t.dInner.Resize(x.Rows, l.Inner), t.activated, dy)
	for i := range x.Rows {
		geluBackward(t.dInner.Row(i), t.inner.Row(i), t.row)
	}
	l.widen.Backward(gradient, t.dH.Resize(x.Rows, l.Hidden), t.h, t.dInner)
	f32.Add(t.dH.Data, t.dH.Data, dy.Data)

	l.normaliseBackward(l.norm1.In(gradient), l.norm1.In(l.weights), t.sum1, t.dH)
	l.mix.Backward(gradient, t.dContext.Resize(x.Rows, l.Hidden), t.context, t.dH)
	t.dQKV.Resize(x.Rows, 3*l.Hidden)
	l.eachHead(ends, t.attendBackward)
	l.qkv.Backward(gradient, kernel.Matrix{}, x, t.dQKV)
}

// attendBackward computes the head's shares again, which is cheaper than keeping them.
func (t *backtrace) attendBackward(h head) {
	q, k, v := h.split(t.qkv)
	dq, dk, dv := h.split(t.dQKV)
	shares, dShares, dContext := t.attend(q, k), t.dShares.Resize(q.Rows, k.Rows), h.of(t.dContext)
	kernel.MatMul(dv, shares.T(), dContext)
	kernel.MatMul(dShares, dContext, v.T())
	scale := inverseRoot(float32(q.Cols))
	for i := range q.Rows {
		row := dShares.Row(i)
		f32.Affine(row, row, scale, -scale*f32.DotProduct(row, shares.Row(i)))
	}
	f32.Mul(dShares.Data, dShares.Data, shares.Data)
	kernel.MatMul(dq, dShares, k)
	kernel.MatMul(dk, dShares.T(), q)
}

// geluBackward multiplies dy by Φ(x) + x·φ(x), the slope of x·Φ(x). It spoils x.
func geluBackward(dy, x, slope []float32) {
	const reach = 8
	f32.Clamp(x, x, -reach, reach)
	f32.Mul(slope, x, x)
	f32.Affine(slope, slope, -0.5, float32(-math.Log(2*math.Pi)/2))
	f32.ExpInPlace(slope)
	f32.Mul(slope, slope, x)
	kernel.NormalCDF(x, x)
	f32.Add(slope, slope, x)
	f32.Mul(dy, dy, slope)
}

// normaliseBackward turns the gradient of normalise(x) into that of x, in place. It spoils x.
func (l *layer) normaliseBackward(gradient, gainAndBias, x, dy kernel.Matrix) {
	for i := range x.Rows {
		standard, d := x.Row(i), dy.Row(i)
		factor := standardise(standard, standard, l.Epsilon)
		f32.MulAdd(gradient.Row(0), d, standard)
		f32.Add(gradient.Row(1), gradient.Row(1), d)
		f32.Mul(d, d, gainAndBias.Row(0))
		along := f32.DotProduct(d, standard) / float32(len(d))
		f32.Affine(d, d, factor, -factor*f32.Mean(d))
		f32.AddScaled(d, -factor*along, standard)
	}
}
