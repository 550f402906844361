package kernel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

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
