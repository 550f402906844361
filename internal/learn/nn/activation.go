package nn

import "math"

// TanhBackward turns the gradient of y = tanh(x) into that of x, in place.
func TanhBackward(dy, y []float32) {
	for i, value := range y[:len(dy)] {
		dy[i] *= 1 - value*value
	}
}

// ReLUBackward turns the gradient of y = ReLU(x) into that of x, in place.
func ReLUBackward(dy, y []float32) {
	for i, value := range y[:len(dy)] {
		if value <= 0 {
			dy[i] = 0
		}
	}
}

// Sigmoid turns log-odds into a probability.
func Sigmoid(odds float32) float32 { return float32(1 / (1 + math.Exp(-float64(odds)))) }
