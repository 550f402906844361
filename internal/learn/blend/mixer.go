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

	packed  kernel.Packed // Hidden
	stacked kernel.Matrix // a row for each unit, and one for Linear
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

// pack lays the weights out for use, after any change to them.
func (m *mixer) pack() {
	columns, units := len(m.Linear), len(m.Bias)
	hidden, stacked := kernel.View(m.Hidden, columns, units), kernel.View(kernel.Grow(m.stacked.Data, columns*(units+1)), columns, units+1)
	m.packed.Pack(hidden)
	for c, linear := range m.Linear {
		stacked.Row(c)[copy(stacked.Row(c), hidden.Row(c))] = linear
	}
	m.stacked = stacked.T()
}

var hiddenLayers = sync.Pool{New: func() any { return new(kernel.Matrix) }}

// score sets the log-odds of each row of x.
func (m *mixer) score(x kernel.Matrix, odds []float32) {
	buffer := hiddenLayers.Get().(*kernel.Matrix)
	defer hiddenLayers.Put(buffer)
	m.correct(x, buffer.Resize(x.Rows, len(m.Bias)), odds)
	for i := range odds {
		odds[i] += priorOdds(&x, i)
	}
}

// scoreColumns is [mixer.score] for a table with a column for each candidate, which is the faster way for few units.
// The log-odds lie in buffer.
func (m *mixer) scoreColumns(table kernel.Matrix, buffer *kernel.Matrix) []float32 {
	sums := buffer.Resize(m.stacked.Rows, table.Cols)
	kernel.MatMul(sums, m.stacked, table)
	odds := sums.Row(len(m.Bias))
	f32.AddScaled(odds, logUnit, table.Row(table.Rows-2))
	for unit, bias := range m.Bias {
		inputs := sums.Row(unit)
		f32.AddScalar(inputs, inputs, bias)
		f32.ReLUInPlace(inputs)
		f32.AddScaled(odds, m.Output[unit], inputs)
	}
	return odds
}

// correct sets each row's correction, and leaves the units' inputs in hidden.
func (m *mixer) correct(x, hidden kernel.Matrix, corrections []float32) {
	biases := hidden.Data[:hidden.Rows*hidden.Cols]
	for filled := copy(biases, m.Bias); filled < len(biases); filled *= 2 {
		copy(biases[filled:], biases[:filled])
	}
	m.packed.MulAdd(hidden, x)
	kernel.RectifiedDots(corrections, hidden.Data, m.Output)
	for i := range corrections {
		corrections[i] += f32.DotProductUnsafe(x.Row(i), m.Linear)
	}
}

func priorOdds(x *kernel.Matrix, row int) float32 { return logUnit * x.Row(row)[x.Cols-2] }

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
