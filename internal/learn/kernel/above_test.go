package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAboveMatchesThePlainLoop(t *testing.T) {
	onEachPath(t, 100, func(t *testing.T, random *rand.Rand) {
		values, floor := make([]int16, random.IntN(2<<random.IntN(16))), int16(random.IntN(9)-4)<<12
		want := []int32{-1}
		for i := range values {
			if values[i] = int16(random.IntN(16)<<12 + random.IntN(2)); values[i] > floor {
				want = append(want, int32(i))
			}
		}
		Prefetch(values) // which must take any length, and change nothing
		if got := Above([]int32{-1}, values, floor); !slices.Equal(got, want) {
			t.Errorf("%d of %d values are above %d, want %d", len(got)-1, len(values), floor, len(want)-1)
		}
	})
}
