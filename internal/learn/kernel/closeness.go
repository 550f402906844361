package kernel

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// Closeness turns squared distances into 1 / (1 + distance), in place. A square counts as at least floor.
func Closeness(squares []float32, floor float32) {
	if lanes := active.lanes; lanes > 0 && len(squares) >= lanes {
		active.closeness(&squares[0], len(squares)/lanes, floor)
		squares = squares[len(squares)/lanes*lanes:]
	}
	f32.Clamp(squares, squares, floor, math.MaxFloat32)
	f32.Sqrt(squares, squares)
	f32.AddScalar(squares, squares, 1)
	f32.Reciprocal(squares, squares)
}

// ClosenessBackward multiplies each gradient by closeness² / distance, which is how fast closeness
// grows as two points are pulled together. At limit and above, it gives zero.
func ClosenessBackward(gradient, closeness []float32, limit float32) {
	closeness = closeness[:len(gradient)]
	done := 0
	if lanes := active.lanes; lanes > 0 && len(gradient) >= lanes {
		active.closenessBackward(&gradient[0], &closeness[0], len(gradient)/lanes, limit)
		done = len(gradient) / lanes * lanes
	}
	for i := done; i < len(gradient); i++ {
		if a := closeness[i]; a < limit {
			gradient[i] *= a * a * a / (1 - a)
		} else {
			gradient[i] = 0
		}
	}
}
