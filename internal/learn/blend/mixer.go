package blend

import (
	"math"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/state"
)

// mixer corrects each candidate's prior log-odds by a linear term and one hidden layer:
//
//	odds = prior + Linear·x + Output·ReLU(x·Hidden + Bias)
//
// It is the same for every expert, so what it learns holds for those it never saw.
type mixer struct {
	Hidden       state.Array[float32] // columns x units
	Bias, Output state.Array[float32] // units
	Linear       state.Array[float32] // columns

	packed kernel.Packed
}

// restore checks the sizes, and readies the mixer for use.
func (m *mixer) restore(columns int) bool {
	units := len(m.Bias)
	if units == 0 || len(m.Output) != units || len(m.Linear) != columns || len(m.Hidden) != columns*units ||
		slices.ContainsFunc(slices.Concat(m.Hidden, m.Bias, m.Output, m.Linear), func(w float32) bool { return !(math.Abs(float64(w)) < 1e6) }) {
		return false
	}
	m.pack()
	return true
}

func (m *mixer) pack() { m.packed.Pack(kernel.View(m.Hidden, len(m.Linear), len(m.Bias))) }

var hiddenLayers = sync.Pool{New: func() any { return new(kernel.Matrix) }}

// score sets the log-odds of each row of x.
func (m *mixer) score(x kernel.Matrix, odds []float32) {
	const block = 48
	buffer := hiddenLayers.Get().(*kernel.Matrix)
	defer hiddenLayers.Put(buffer)
	hidden := buffer.Resize(min(block, x.Rows), len(m.Bias))
	for from := 0; from < x.Rows; from += block {
		to := min(from+block, x.Rows)
		m.throughUnits(x.RowRange(from, to), hidden.RowRange(0, to-from), odds[from:to])
	}
	m.addLinear(x, odds)
	for i := range odds {
		odds[i] += priorOdds(&x, i)
	}
}

// throughUnits sets each row's correction by the hidden layer, and leaves the units' inputs in hidden.
func (m *mixer) throughUnits(x, hidden kernel.Matrix, corrections []float32) {
	biases := hidden.Data[:hidden.Rows*hidden.Cols]
	for filled := copy(biases, m.Bias); filled < len(biases); filled *= 2 {
		copy(biases[filled:], biases[:filled])
	}
	m.packed.MulAdd(hidden, x)
	kernel.RectifiedDots(corrections, hidden.Data, m.Output)
}

func (m *mixer) addLinear(x kernel.Matrix, corrections []float32) {
	if x.ColStride == 1 {
		for i := range corrections {
			corrections[i] += f32.DotProductUnsafe(x.Row(i), m.Linear)
		}
		return
	}
	columns := x.T()
	for c, weight := range m.Linear {
		f32.AddScaled(corrections, weight, columns.Row(c))
	}
}

func priorOdds(x *kernel.Matrix, row int) float32 {
	return logUnit * x.Data[row*x.RowStride+(x.Cols-2)*x.ColStride]
}

// merged is one mixer whose correction is the sum of the parts', times factor.
func merged(factor float32, parts ...*mixer) mixer {
	m := mixer{Linear: make([]float32, len(parts[0].Linear))}
	for c := range m.Linear {
		for _, part := range parts {
			m.Hidden = append(m.Hidden, part.Hidden[c*len(part.Bias):][:len(part.Bias)]...)
		}
	}
	for _, part := range parts {
		m.Bias, m.Output = append(m.Bias, part.Bias...), append(m.Output, part.Output...)
		f32.AddScaled(m.Linear, factor, part.Linear)
	}
	f32.Scale(m.Output, m.Output, factor)
	m.pack()
	return m
}
