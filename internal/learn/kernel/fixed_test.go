package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"
)

func TestFixedProductsAreNearThoseOfFloats(t *testing.T) {
	onEachPath(t, 40, func(t *testing.T, random *rand.Rand) {
		rows, depth, cols := random.IntN(150), fixedRun/2*random.IntN(9), widest*random.IntN(5)
		a, b, c := someView(random, rows, depth, false), someView(random, depth, cols, false), someView(random, rows, cols, false)
		if rows > 4 && cols > 0 && depth > 0 {
			clear(a.Row(0))
			clear(a.Row(1)[1:]) // one element has all of the length
			clear(a.Row(2))
			for p := range depth {
				a.Row(3)[p], a.Row(4)[p] = b.Row(p)[0], -b.Row(p)[0] // the largest sums there can be
				b.Row(p)[1], b.Row(p)[2] = 0, 0
			}
			a.Row(2)[0], a.Row(2)[1], b.Row(0)[1], b.Row(1)[1] = 3, 3, 3, 3 // and the largest pair
		}
		want := c
		want.Data = slices.Clone(c.Data)
		MatMulAdd(want, a, b)
		NewFixed(b).MulAdd(c, a)
		column := make([]float32, depth)
		for j := range cols {
			gather(column, b.Data[min(j, len(b.Data)):], b.RowStride)
			for i := range rows {
				typical := math.Sqrt(float64(f32.SumOfSquares(a.Row(i)) * f32.SumOfSquares(column) / float32(max(depth, 1))))
				if got, want := c.Row(i)[j], want.Row(i)[j]; !(math.Abs(float64(got-want)) <= 0.09*typical+0.02*math.Abs(float64(want))) {
					t.Fatalf("%dx%dx%d: element %d, %d is %g, want %g", rows, depth, cols, i, j, got, want)
				}
			}
		}
	})
}
