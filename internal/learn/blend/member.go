package blend

import (
	"context"
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
)

const (
	epochs    = 4
	batchSize = 16
	peakRate  = 0.005
)

// member is a mixer in training. Its parts are views of weights.
type member struct {
	mixer
	weights []float32
	random  *rand.Rand
	hidden  kernel.Matrix
	odds    []float32
}

func viewMixer(weights []float32, columns, units int) mixer {
	hidden, rest := weights[:columns*units], weights[columns*units:]
	return mixer{Hidden: hidden, Bias: rest[:units], Output: rest[units : 2*units], Linear: rest[2*units:]}
}

// newMember returns one that corrects nothing yet, for the columns that vary.
func newMember(varies []bool, units int, random *rand.Rand) *member {
	columns := len(varies)
	m := &member{weights: make([]float32, (columns+2)*units+columns), random: rand.New(rand.NewPCG(random.Uint64(), 0))}
	m.mixer = viewMixer(m.weights, columns, units)
	for j := range m.Hidden {
		// Nothing would correct a random weight on a column that the examples leave still.
		m.Hidden[j] = float32(random.NormFloat64()) * 0.4 / sqrt(float32(columns)) * truth(varies[j/units])
	}
	m.pack()
	return m
}

func (m *member) train(ctx context.Context, examples []*example, decay float64) {
	flat := make([]float32, len(m.weights))
	gradient, optimiser := viewMixer(flat, len(m.Linear), len(m.Bias)), nn.NewAdamW(len(flat))
	total := float64(epochs * len(examples))
	for epoch := 0; epoch < epochs && ctx.Err() == nil; epoch++ {
		m.random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for from := 0; from < len(examples); from += batchSize {
			for _, x := range examples[from:min(from+batchSize, len(examples))] {
				m.backward(x, &gradient)
			}
			optimiser.Next(peakRate*nn.OneCycle(float64(epoch*len(examples)+from)/total), decay)
			optimiser.Update(m.weights, 0, flat)
			m.pack()
		}
	}
}

func (m *member) forward(x *example) []float32 {
	m.odds = kernel.Grow(m.odds, x.x.Rows)
	m.correct(x.x, m.hidden.Resize(x.x.Rows, len(m.Bias)), m.odds)
	return m.odds
}

// backward adds the gradient of the example's cross-entropy.
func (m *member) backward(x *example, gradient *mixer) {
	errors, units := m.forward(x), len(m.Bias)
	x.predict(errors, errors, 1)
	f32.Sub(errors, errors, x.target)
	f32.ReLUInPlace(m.hidden.Data)
	output, bias := m.Output[:units], gradient.Bias[:units]
	for i, e := range errors {
		e *= x.weight
		row := m.hidden.Row(i)[:units]
		f32.AddScaled(gradient.Linear, e, x.x.Row(i))
		f32.AddScaled(gradient.Output, e, row)
		for u, value := range row {
			row[u] = e * output[u] * min(value*1e20, 1)
			bias[u] += row[u]
		}
	}
	kernel.MatMulAdd(kernel.View(gradient.Hidden, len(m.Linear), units), x.x.T(), m.hidden)
}
