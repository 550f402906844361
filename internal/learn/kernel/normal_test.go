package kernel

import (
	"math"
	"math/rand/v2"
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
