// Package nn holds the layers and the optimiser that every network shares.
//
// A network's weights lie in one flat slice, and a gradient is another of the same length. A layer
// holds only its place in them, so goroutines share the weights and each adds to its own gradient.
package nn

import (
	"math"
	"math/rand/v2"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// Param is the place of one weight matrix.
type Param struct {
	Offset, Rows, Cols int
	// bound limits the first, random values.
	bound float32
}

// In returns the matrix within a network's weights or gradient.
func (p Param) In(flat []float32) kernel.Matrix { return kernel.View(flat[p.Offset:], p.Rows, p.Cols) }

// Layout hands out places. The zero value is empty.
type Layout struct {
	// Size is the length of the weights.
	Size   int
	params []Param
}

// Add makes room for a matrix whose first values lie between -bound and bound.
func (l *Layout) Add(rows, cols int, bound float64) Param {
	const cacheLine = 16
	param := Param{Offset: l.Size, Rows: rows, Cols: cols, bound: float32(bound)}
	l.params = append(l.params, param)
	l.Size += (rows*cols + cacheLine - 1) / cacheLine * cacheLine
	return param
}

// Bound suits a layer whose outputs each sum the given number of inputs.
func Bound(inputs int) float64 { return 1 / math.Sqrt(float64(inputs)) }

// Params lists the matrices, in the order in which they were added.
func (l *Layout) Params() []Param { return l.params }

// Random returns weights to start training from.
func (l *Layout) Random(random *rand.Rand) []float32 {
	weights := make([]float32, l.Size)
	for _, param := range l.params {
		values := param.In(weights).Data
		for i := range values {
			values[i] = (2*random.Float32() - 1) * param.bound
		}
	}
	return weights
}
