package network

import (
	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// Equal words are the normal case, and the root has no gradient at zero. So a squared distance
// counts as at least floor, and one at the floor has no gradient.
const (
	floor   = 1e-6
	closest = 1 / (1 + 1.001e-3) // attention at, or within rounding of, the floor
)

// attention holds A = 1 / (1 + distance) between a ticket's words and the distinct words of some profiles.
// Sharing each distinct word's row among the profiles saves most of the work.
type attention struct {
	a, da kernel.Matrix // distinct words x ticket words, widened to whole vectors
	// right is [-2 S; 1; |s|^2]. A row of [q, |q|^2, 1] times it gives squared distances.
	right  kernel.Matrix
	packed kernel.Packed
	pull   []float32
}

// normColumns is how many columns follow a profile word's vector: |q|^2 and 1.
const normColumns = 2

// forward takes the ticket's vectors, and the profile words' vectors with room for their norm columns.
// same gives, for each ticket word, the profile word with the very same vector, or -1.
func (t *attention) forward(s, q kernel.Matrix, same []int32) kernel.Matrix {
	d, wide := s.Cols, kernel.Whole(s.Rows)
	t.right.Resize(wide, d+normColumns).RowRange(s.Rows, wide).Clear()
	for i := range s.Rows {
		row := t.right.Row(i)
		f32.Scale(row[:d], s.Row(i), -2)
		row[d], row[d+1] = 1, f32.SumOfSquares(s.Row(i))
	}
	for u := range q.Rows {
		row := q.Row(u)
		row[d], row[d+1] = f32.SumOfSquares(row[:d]), 1
	}
	t.packed.Pack(t.right.T())
	t.packed.Mul(t.a.Resize(q.Rows, wide), q)
	for i, u := range same {
		if u >= 0 {
			t.a.Row(int(u))[i] = 0 // not what rounding leaves
		}
	}
	kernel.Closeness(t.a.Data, floor)
	return t.a.ColRange(0, s.Rows)
}

// backward uses up da, and adds to ds and dq.
func (t *attention) backward(ds, dq, s, q kernel.Matrix) {
	// With g = dA * -A^2 / distance, each pair of words adds g * (s - q) to ds, and the opposite to dq.
	// Here da becomes -g.
	kernel.ClosenessBackward(t.da.Data, t.a.Data, closest)
	g := t.da.ColRange(0, s.Rows)
	kernel.MatMulAdd(ds, g.T(), q)
	kernel.MatMulAdd(dq, g, s)
	t.pull = kernel.Grow(t.pull, s.Rows)
	clear(t.pull)
	for u := range q.Rows {
		addTo(t.pull, g.Row(u))
		f32.AddScaled(dq.Row(u), -f32.Sum(g.Row(u)), q.Row(u))
	}
	for i, pull := range t.pull {
		f32.AddScaled(ds.Row(i), -pull, s.Row(i))
	}
}
