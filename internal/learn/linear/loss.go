package linear

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// loss is all that tells the support vector machine from logistic regression.
type loss struct {
	cost   float64 // C, the default weight of the errors against that of the weights' squares
	epochs int
	// negligible is the size below which a weight is left out of the model.
	negligible float32
	// prior is where the bias starts, for an expert who resolved this share of the tickets.
	prior func(share float64) float32
	// ascend finds the steps that take one ticket's dual variables towards their optimum, for several experts
	// at once. It takes the ticket's margins, positive where right, and leaves the steps in their place.
	// norm is the squared length of the ticket's features.
	ascend func(margins, duals, scratch []float32, cost, norm float32)
	// logOdds turns a score into the scale on which a softmax gives fair probabilities.
	logOdds func(score float32) float32
}

var squaredHinge = loss{
	cost: 0.5, epochs: 6, negligible: 0.01,
	prior: func(float64) float32 { return -1 },
	ascend: func(margins, duals, _ []float32, cost, norm float32) {
		ridge := 1 / (2 * cost)
		rate := 1 / (norm + ridge)
		// The new dual is max(0, dual + rate·(1 - margin - ridge·dual)).
		f32.Affine(margins, margins, -rate, rate)
		f32.AddScaled(margins, 1-rate*ridge, duals)
		f32.ReLUInPlace(margins)
		f32.Sub(margins, margins, duals)
	},
	logOdds: func(score float32) float32 { return 4 * score },
}

var logistic = loss{
	cost: 20, epochs: 8, negligible: 0.03,
	prior: func(share float64) float32 { return float32(math.Log(share / (1 - share))) },
	// At the optimum a dual is cost times the chance of error. This is Newton's step to it, with the
	// largest curvature that can lie on the way, so that it never overshoots.
	ascend: func(margins, duals, steepest []float32, cost, norm float32) {
		f32.SigmoidInPlace(margins)
		f32.Affine(margins, margins, -cost, cost)
		f32.Sub(margins, margins, duals)
		f32.ReLU(steepest, margins)
		f32.Add(steepest, steepest, duals)
		f32.Clamp(steepest, steepest, 0, cost/2)
		// 1 + norm·s·(1 - s/cost), as a parabola about its top.
		f32.AddScalar(steepest, steepest, -cost/2)
		f32.Mul(steepest, steepest, steepest)
		f32.Affine(steepest, steepest, -norm/cost, 1+norm*cost/4)
		f32.Div(margins, margins, steepest)
	},
	logOdds: func(score float32) float32 { // the logarithm of the logistic function
		return min(score, 0) - float32(math.Log1p(math.Exp(-math.Abs(float64(score)))))
	},
}
