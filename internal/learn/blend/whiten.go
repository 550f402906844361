package blend

import (
	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/parallel"
)

// whitener maps rows to ones whose columns are centred and uncorrelated: y = (x - mean)·basis.
// The signals overlap heavily, and what tells is how they differ, so the mixer learns several times faster from y.
type whitener struct {
	mean   []float32
	basis  kernel.Matrix
	varies []bool // by column
}

// newWhitener measures the leading rows of some of the examples.
func newWhitener(examples []*example, columns int) whitener {
	const most, leadingRows = 2000, 8
	// ridge keeps a column that hardly varies from being blown up.
	const ridge = 0.03
	w := whitener{mean: make([]float32, columns), basis: kernel.NewMatrix(columns, columns)}
	moments, count := kernel.NewMatrix(columns, columns), float32(0)
	for i := 0; i < len(examples); i += 1 + len(examples)/most {
		x := examples[i].x
		x = x.RowRange(0, min(x.Rows, leadingRows))
		kernel.MatMulAdd(moments, x.T(), x)
		for row := range x.Rows {
			f32.Add(w.mean, w.mean, x.Row(row))
			count++
		}
	}
	count = max(count, 1)
	f32.Scale(w.mean, w.mean, 1/count)
	// Cholesky's factor L of the covariance, row by row, and with it the inverse of L.
	lower := kernel.NewMatrix(columns, columns)
	for i := range columns {
		row, inverse := lower.Row(i), w.basis.Row(i)
		inverse[i] = 1
		w.varies = append(w.varies, moments.Row(i)[i]/count-w.mean[i]*w.mean[i] > 1e-5)
		for j := range i + 1 {
			rest := moments.Row(i)[j]/count - w.mean[i]*w.mean[j] - f32.DotProduct(row[:j], lower.Row(j)[:j])
			if j < i {
				row[j] = rest / lower.Row(j)[j]
				f32.AddScaled(inverse, -row[j], w.basis.Row(j))
			} else {
				row[i] = sqrt(max(rest, 0) + ridge)
			}
		}
		f32.Scale(inverse, inverse, 1/row[i])
	}
	w.basis = w.basis.T()
	return w
}

// apply replaces each example's rows.
func (w whitener) apply(examples []*example) {
	var basis kernel.Packed
	basis.Pack(w.basis)
	parallel.For(len(examples), func(i int) {
		x := examples[i].x
		centred := kernel.NewMatrix(x.Rows, x.Cols)
		for row := range x.Rows {
			f32.Sub(centred.Row(row), x.Row(row), w.mean)
		}
		basis.Mul(x, centred)
	})
}

// undo turns a mixer of whitened rows into one of plain rows. A constant is lost, which no ranking feels.
func (w whitener) undo(m *mixer) {
	columns, units := len(m.Linear), len(m.Bias)
	hidden, linear := kernel.NewMatrix(columns, units), kernel.NewMatrix(columns, 1)
	kernel.MatMul(hidden, w.basis, kernel.View(m.Hidden, columns, units))
	kernel.MatMul(linear, w.basis, kernel.View(m.Linear, columns, 1))
	for c, mean := range w.mean {
		f32.AddScaled(m.Bias, -mean, hidden.Row(c))
	}
	m.Hidden, m.Linear = hidden.Data, linear.Data
	m.pack()
}
