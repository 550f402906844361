package blend

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
	"github.com/firsthop/firsthop/internal/parallel"
)

const (
	// The mixer is the mean of this many members. Each leaves out one fold of the examples, and is judged on it.
	folds = 4
	// foldRun is how many tickets in a row share a fold, so that a burst of like tickets is not split.
	foldRun = 8

	units     = 32
	epochs    = 4
	batchSize = 16
	peakRate  = 0.005
	decay     = 0.3
	// openWeight is what an open ticket counts for, with its holder as the answer. Without them,
	// the newest examples would be only those that were quick to resolve.
	openWeight = 0.5
)

// member is a mixer in training. Its parts are views of weights.
type member struct {
	mixer
	weights []float32
	random  *rand.Rand
	hidden  kernel.Matrix
	odds    []float32
}

func viewMixer(weights []float32, columns int) mixer {
	hidden, rest := weights[:columns*units], weights[columns*units:]
	return mixer{Hidden: hidden, Bias: rest[:units], Output: rest[units : 2*units], Linear: rest[2*units:]}
}

// newMember returns one that corrects nothing yet, for the columns that vary.
func newMember(varies []bool, random *rand.Rand) *member {
	columns := len(varies)
	m := &member{weights: make([]float32, (columns+2)*units+columns), random: rand.New(rand.NewPCG(random.Uint64(), 0))}
	m.mixer = viewMixer(m.weights, columns)
	for j := range m.Hidden {
		// Nothing would correct a random weight on a column that the examples leave still.
		m.Hidden[j] = float32(random.NormFloat64()) * 0.4 / sqrt(float32(columns)) * truth(varies[j/units])
	}
	m.pack()
	return m
}

// fit trains a panel on examples that come newest first, and uses them up. It also returns what
// its members made of the examples that they had not learned from.
func fit(ctx context.Context, examples []*example, columns int, random *rand.Rand) (panel, []outcome) {
	whitener := newWhitener(examples, columns)
	members, parts := make([]*member, folds), make([]*mixer, folds)
	for i := range members {
		members[i] = newMember(whitener.varies, random)
		parts[i] = &members[i].mixer
	}
	for i, x := range examples {
		x.weight = 1.5 - float32(i)/float32(len(examples))
		if x.open {
			x.weight *= openWeight
		}
	}
	whitener.apply(examples)
	corrections := make([][]float32, len(examples))
	parallel.For(len(members), func(fold int) {
		isLeftOut := func(x *example) bool { return int(x.ticket)/foldRun%folds == fold }
		m := members[fold]
		m.train(ctx, slices.DeleteFunc(slices.Clone(examples), isLeftOut))
		for i, x := range examples {
			if isLeftOut(x) {
				corrections[i] = slices.Clone(m.forward(x))
			}
		}
	})
	trust := bestTrust(examples, corrections)
	outcomes := make([]outcome, 0, len(examples))
	for i, x := range examples {
		if !x.bare {
			outcomes = append(outcomes, x.judge(corrections[i], trust))
		}
	}
	result := panel{merged(trust/folds, parts...), merged(trust, parts[folds-1])}
	whitener.undo(&result.All)
	whitener.undo(&result.One)
	return result, outcomes
}

func (m *member) train(ctx context.Context, examples []*example) {
	flat := make([]float32, len(m.weights))
	gradient, optimiser := viewMixer(flat, len(m.Linear)), nn.NewAdamW(len(flat))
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
	m.throughUnits(x.x, m.hidden.Resize(x.x.Rows, units), m.odds)
	m.addLinear(x.x, m.odds)
	return m.odds
}

// backward adds the gradient of the example's cross-entropy.
func (m *member) backward(x *example, gradient *mixer) {
	errors := m.forward(x)
	x.predict(errors, errors, 1)
	errors[x.answer]--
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

// predict sets the probability of each row, with the corrections times trust.
func (x *example) predict(probabilities, corrections []float32, trust float32) {
	for i := range probabilities {
		probabilities[i] = x.priors[i] + trust*corrections[i]
	}
	softmax(probabilities)
}

// bestTrust finds how much of the corrections holds on examples that were left out.
// A short history, which teaches the mixer little but noise, keeps the prior weights.
func bestTrust(examples []*example, corrections [][]float32) float32 {
	const steps = 10
	// doubt is the log-likelihood that full trust must gain.
	const doubt = 5
	var gains [steps + 1]float64
	parallel.For(len(gains), func(step int) {
		trust := float32(step) / steps
		var probabilities []float32
		gain := -doubt * float64(trust)
		for i, x := range examples {
			probabilities = kernel.Grow(probabilities, x.x.Rows)
			x.predict(probabilities, corrections[i], trust)
			gain += float64(x.weight * log(probabilities[x.answer]))
		}
		gains[step] = gain
	})
	return float32(slices.Index(gains[:], slices.Max(gains[:]))) / steps
}
