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
