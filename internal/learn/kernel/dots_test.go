package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestDotsMatchThePlainLoop(t *testing.T) {
	onEachPath(t, 100, func(t *testing.T, random *rand.Rand) {
		rows, cols := random.IntN(9), 4*random.IntN(20)
		table, vector, got := noise(random, rows*cols), noise(random, cols), noise(random, rows)
		plain, rectified := make([]float32, rows), make([]float32, rows)
		for i, element := range table {
			plain[i/cols] += element * vector[i%cols]
			rectified[i/cols] += max(element, 0) * vector[i%cols]
		}
		Dots(got, table, vector)
		expectClose(t, "the products", got, plain, 1e-5)
		RectifiedDots(got, table, vector)
		expectClose(t, "the rectified products", got, rectified, 1e-5)
	})
}
