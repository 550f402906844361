package kernel

import (
	"math"

	"github.com/tphakala/simd/f32"
)

// Dots sets each element of dots to the product of a row of table with vector. A row is as long as vector.
func Dots(dots, table, vector []float32) { rowDots(dots, table, vector, float32(math.Inf(-1))) }

// RectifiedDots is [Dots] with the table's negative elements as zeros. It may set them so.
func RectifiedDots(dots, table, vector []float32) { rowDots(dots, table, vector, 0) }

func rowDots(dots, table, vector []float32, floor float32) {
	const lanes = 8
	table = table[:len(dots)*len(vector)]
	if active.lanes > 0 && len(table) > 0 && len(vector)%lanes == 0 {
		active.rowDots(&dots[0], &table[0], len(dots), len(vector), &vector[0], floor)
		return
	}
	if floor == 0 {
		f32.ReLUInPlace(table)
	}
	for i := range dots {
		dots[i] = f32.DotProduct(table[i*len(vector):][:len(vector)], vector)
	}
}
