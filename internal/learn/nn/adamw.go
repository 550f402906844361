package nn

import (
	"math"

	"github.com/tphakala/simd/f32"
)

const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
)

// AdamW is Adam with the L2 penalty applied straight to the weights.
type AdamW struct {
	mean, square      []float32
	steps             int
	rate, keep, floor float32
}

// NewAdamW returns an optimiser for size weights.
func NewAdamW(size int) *AdamW {
	return &AdamW{mean: make([]float32, size), square: make([]float32, size)}
}

// Next starts a step with the given learning rate and L2 penalty.
func (a *AdamW) Next(rate, l2 float64) {
	a.steps++
	unbias := math.Sqrt(1 - math.Pow(beta2, float64(a.steps)))
	a.rate = float32(rate * unbias / (1 - math.Pow(beta1, float64(a.steps))))
	a.floor = float32(epsilon * unbias)
	a.keep = float32(1 - rate*l2)
}

// Update moves the weights that begin at from against their gradient, and clears the gradient.
// Goroutines may update separate ranges at once. Weights that are left out of a step stand still.
func (a *AdamW) Update(weights []float32, from int, gradient []float32) {
	to := from + len(gradient)
	weights, mean, square := weights[from:to], a.mean[from:to], a.square[from:to]
	// The tiny terms keep idle weights' moments from decaying into denormals, which are slow.
	f32.Affine(mean, mean, beta1, 1e-25)
	f32.AddScaled(mean, 1-beta1, gradient)
	scratch := gradient
	f32.Mul(scratch, gradient, gradient)
	f32.Affine(square, square, beta2, 1e-30)
	f32.AddScaled(square, 1-beta2, scratch)
	f32.Sqrt(scratch, square)
	f32.AddScalar(scratch, scratch, a.floor)
	f32.Div(scratch, mean, scratch)
	f32.Scale(weights, weights, a.keep)
	f32.AddScaled(weights, -a.rate, scratch)
	clear(scratch)
}

// OneCycle is the share of the peak learning rate to use when the share done of training is over:
// a short climb, then half a cosine down.
func OneCycle(done float64) float64 {
	const climb = 0.1
	if done < climb {
		return 0.05 + 0.95*done/climb
	}
	return (1 + math.Cos(math.Pi*(done-climb)/(1-climb))) / 2
}
