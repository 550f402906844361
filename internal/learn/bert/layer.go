package bert

import (
	"math"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
)

// layer is one transformer block:
//
//	h = norm1(x + mix(attention(qkv(x))))
//	y = norm2(h + narrow(gelu(widen(h))))
type layer struct {
	Shape
	layout                  nn.Layout
	qkv, mix, widen, narrow *dense   // Hidden to 3 Hidden; Hidden to Hidden; Hidden to Inner; Inner to Hidden
	norm1, norm2            nn.Param // gain and bias, 2 x Hidden
	weights                 []float32
}

// dense runs in floats while it learns, and in 8-bit integers once it is frozen.
type dense struct {
	*nn.Dense
	fixed *kernel.Fixed
}

// trace holds a pass's intermediate values. The backward pass needs them all, so training keeps
// apart what encoding computes in place.
type trace struct {
	training                    bool
	qkv, context, sum1, h, sum2 kernel.Matrix
	inner, activated            kernel.Matrix
	shares                      kernel.Matrix // one head's attention
	row                         []float32
}

func newLayer(s Shape) *layer {
	l := &layer{Shape: s}
	add := func(in, out int) *dense { return &dense{Dense: nn.NewDense(&l.layout, in, out)} }
	l.qkv, l.mix, l.widen, l.narrow = add(s.Hidden, 3*s.Hidden), add(s.Hidden, s.Hidden), add(s.Hidden, s.Inner), add(s.Inner, s.Hidden)
	l.norm1, l.norm2 = l.layout.Add(2, s.Hidden, 1), l.layout.Add(2, s.Hidden, 1)
	return l
}

func (l *layer) denses() []*dense { return []*dense{l.qkv, l.mix, l.widen, l.narrow} }

func (l *layer) freeze(weights []float32) {
	l.weights = weights
	for _, d := range l.denses() {
		d.fixed = kernel.NewFixed(d.Weight.In(weights))
	}
}

// apply sets y to d(x).
func (l *layer) apply(d *dense, y *kernel.Matrix, x kernel.Matrix) {
	y.Resize(x.Rows, d.Weight.Cols)
	if d.fixed == nil {
		d.Forward(*y, x)
		return
	}
	bias := d.Bias.In(l.weights).Data
	for i := range y.Rows {
		copy(y.Row(i), bias)
	}
	d.fixed.MulAdd(*y, x)
}

// forward sets y, which may be x. The rows are those of several texts, which end where ends says.
func (l *layer) forward(t *trace, y, x kernel.Matrix, ends []int) {
	l.apply(l.qkv, &t.qkv, x)
	t.context.Resize(x.Rows, l.Hidden)
	l.eachHead(ends, func(h head) {
		q, k, v := h.split(t.qkv)
		kernel.MatMul(h.of(t.context), t.attend(q, k), v)
	})
	l.apply(l.mix, &t.sum1, t.context)
	f32.Add(t.sum1.Data, t.sum1.Data, x.Data)
	normalise(t.h.Resize(x.Rows, l.Hidden), t.sum1, l.norm1.In(l.weights), l.Epsilon)

	l.apply(l.widen, &t.inner, t.h)
	activated := t.inner
	if t.training {
		activated = t.activated.Resize(x.Rows, l.Inner)
	}
	t.row = kernel.Grow(t.row, l.Inner)
	for i := range x.Rows {
		kernel.NormalCDF(t.row, t.inner.Row(i))
		f32.Mul(activated.Row(i), t.inner.Row(i), t.row)
	}
	l.apply(l.narrow, &t.sum2, activated)
	f32.Add(t.sum2.Data, t.sum2.Data, t.h.Data)
	normalise(y, t.sum2, l.norm2.In(l.weights), l.Epsilon)
}

// head is the rows of one text and the columns of one attention head.
type head struct{ top, bottom, left, right int }

func (l *layer) eachHead(ends []int, job func(head)) {
	size, top := l.Hidden/l.Heads, 0
	for _, bottom := range ends {
		for left := 0; left < l.Hidden; left += size {
			job(head{top, bottom, left, left + size})
		}
		top = bottom
	}
}

func (h head) of(m kernel.Matrix) kernel.Matrix {
	return m.RowRange(h.top, h.bottom).ColRange(h.left, h.right)
}

func (h head) split(qkv kernel.Matrix) (q, k, v kernel.Matrix) {
	hidden := qkv.Cols / 3
	return h.of(qkv), h.of(qkv.ColRange(hidden, 2*hidden)), h.of(qkv.ColRange(2*hidden, 3*hidden))
}

// attend returns softmax(q·k' / sqrt(size)), by rows.
func (t *trace) attend(q, k kernel.Matrix) kernel.Matrix {
	shares, scale := t.shares.Resize(q.Rows, k.Rows), inverseRoot(float32(q.Cols))
	kernel.MatMul(shares, q, k.T())
	softmax(shares, scale)
	return shares
}

// softmax turns each row of m times scale into shares of 1.
func softmax(m kernel.Matrix, scale float32) {
	const lowest = -50 // lower ones would end as denormals, which are slow
	for i := range m.Rows {
		row := m.Row(i)
		f32.Affine(row, row, scale, -scale*f32.Max(row))
	}
	f32.Clamp(m.Data, m.Data, lowest, math.MaxFloat32)
	f32.ExpInPlace(m.Data)
	for i := range m.Rows {
		row := m.Row(i)
		f32.Scale(row, row, 1/f32.Sum(row))
	}
}

// normalise is layer normalisation. y may be x.
func normalise(y, x, gainAndBias kernel.Matrix, epsilon float32) {
	for i := range x.Rows {
		standardise(y.Row(i), x.Row(i), epsilon)
		f32.FMA(y.Row(i), y.Row(i), gainAndBias.Row(0), gainAndBias.Row(1))
	}
}

// standardise gives x a mean of 0 and a variance of 1, and returns the factor that it took.
func standardise(y, x []float32, epsilon float32) float32 {
	f32.AddScalar(y, x, -f32.Mean(x))
	factor := inverseRoot(f32.SumOfSquares(y)/float32(len(y)) + epsilon)
	f32.Scale(y, y, factor)
	return factor
}
