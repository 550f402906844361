package nn

import (
	"math"
	"math/rand/v2"
)

// TanhBackward turns the gradient of y = tanh(x) into that of x, in place.
func TanhBackward(dy, y []float32) {
	for i, value := range y[:len(dy)] {
		dy[i] *= 1 - value*value
	}
}

// Dropout zeroes a share of x at random, and scales up the rest to keep the mean.
func Dropout(x []float32, share float32, random *rand.Rand) {
	scale := 1 / (1 - share)
	for i := range x {
		if random.Float32() < share {
			x[i] = 0
		} else {
			x[i] *= scale
		}
	}
}

// ReLUBackward turns the gradient of y = Dropout(ReLU(x), share) into that of x, in place.
func ReLUBackward(dy, y []float32, share float32) {
	scale := 1 / (1 - share)
	for i, value := range y[:len(dy)] {
		if value > 0 {
			dy[i] *= scale
		} else {
			dy[i] = 0
		}
	}
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(odds float32) float32 { return float32(1 / (1 + math.Exp(-float64(odds)))) }
