package nn

import (
	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// Dense is y = x·W + b, for each row of x.
type Dense struct {
	Weight Param // in x out
	Bias   Param // 1 x out, or no rows

	bias              []float32
	forward, backward kernel.Packed
}

// NewDense adds a layer with a bias to the layout.
func NewDense(layout *Layout, in, out int) *Dense {
	dense := NewLinear(layout, in, out)
	dense.Bias = layout.Add(1, out, Bound(in))
	return dense
}

// NewLinear adds a layer without a bias.
func NewLinear(layout *Layout, in, out int) *Dense {
	return &Dense{Weight: layout.Add(in, out, Bound(in))}
}

// Use must be called before Forward, and again whenever the weights have changed.
// Backward gives dx only if training is set.
func (d *Dense) Use(weights []float32, training bool) {
	d.bias = d.Bias.In(weights).Data
	d.forward.Pack(d.Weight.In(weights))
	if training {
		d.backward.Pack(d.Weight.In(weights).T())
	}
}

// Forward sets y.
func (d *Dense) Forward(y, x kernel.Matrix) {
	if len(d.bias) == 0 {
		d.forward.Mul(y, x)
		return
	}
	for i := range y.Rows {
		copy(y.Row(i), d.bias)
	}
	d.forward.MulAdd(y, x)
}

// Backward adds to the gradient, and sets dx unless it has no rows.
func (d *Dense) Backward(gradient []float32, dx, x, dy kernel.Matrix) {
	kernel.MatMulAdd(d.Weight.In(gradient), x.T(), dy)
	if bias := d.Bias.In(gradient).Data; len(bias) > 0 {
		for i := range dy.Rows {
			f32.Add(bias, bias, dy.Row(i))
		}
	}
	if dx.Rows > 0 {
		d.backward.Mul(dx, dy)
	}
}
