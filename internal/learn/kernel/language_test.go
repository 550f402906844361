package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNormalCDFMatchesErf(t *testing.T) {
	onEachPath(t, 100, func(t *testing.T, random *rand.Rand) {
		x := noise(random, random.IntN(70))
		want := make([]float32, len(x))
		for i := range x {
			x[i] *= []float32{1, 7, 1e6}[i%3]
			want[i] = float32(math.Erfc(-float64(x[i])/math.Sqrt2) / 2)
		}
		NormalCDF(x, x)
		expectClose(t, "Φ", x, want, 3e-7)
	})
}

func TestFixedProductsAreNearThoseOfFloats(t *testing.T) {
	onEachPath(t, 40, func(t *testing.T, random *rand.Rand) {
		rows, depth, cols := random.IntN(80), fixedRun/2*random.IntN(7), widest*random.IntN(5)
		a, b, c := someView(random, rows, depth, false), someView(random, depth, cols, false), someView(random, rows, cols, false)
		if rows > 2 && cols > 0 && depth > 0 {
			clear(a.Row(0))
			clear(a.Row(1)[1:]) // one element has all of the length
			for p := range depth {
				a.Row(2)[p] = b.Row(p)[0] // the largest sum there can be
			}
		}
		want := c
		want.Data = slices.Clone(c.Data)
		MatMulAdd(want, a, b)
		NewFixed(b).MulAdd(c, a)
		expectClose(t, fmt.Sprintf("%dx%dx%d", rows, depth, cols), c.Data, want.Data, 4e-3)
	})
}

func TestRowSumsMatchThePlainLoop(t *testing.T) {
	onEachPath(t, 100, func(t *testing.T, random *rand.Rand) {
		const height = 5
		cols, rows := 4*random.IntN(20), make([]uint32, random.IntN(9))
		vector, table, weights := noise(random, cols), noise(random, height*cols), noise(random, len(rows))
		sum, wantSum, wantTable := slices.Clone(vector), slices.Clone(vector), slices.Clone(table)
		for i := range rows {
			rows[i] = random.Uint32N(height)
			for j := range cols {
				wantSum[j] += weights[i] * table[int(rows[i])*cols+j]
				wantTable[int(rows[i])*cols+j] += weights[i] * vector[j]
			}
		}
		AddFromRows(sum, table, rows, weights)
		AddToRows(vector, table, rows, weights)
		expectClose(t, "the sum", sum, wantSum, 1e-5)
		expectClose(t, "the table", table, wantTable, 1e-5)
	})
}
