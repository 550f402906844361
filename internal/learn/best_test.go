package learn

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBestIsAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, 2, 30, 1000} {
		values, want := make([]float32, size), make([]int, size)
		for i := range values {
			values[i], want[i] = float32(random.IntN(size)-size/2)/77, i
			if values[i] == 0 && i%2 == 0 {
				values[i] = float32(math.Copysign(0, -1))
			}
		}
		slices.SortStableFunc(want, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
		for _, top := range []int{0, 1, 3, 29, 48, 49, 1000, 1001} {
			if got := Best(values, top); !slices.Equal(got, want[:min(cmp.Or(top, size), size)]) {
				t.Errorf("the best %d of %d are %v, want the start of %v", top, size, got, want)
			}
		}
	}
}
