package blend

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/parallel"
)

const (
	// The mixer is the mean of this many members. Each leaves out one fold of the examples, and is judged on it.
	folds = 4
	// foldRun is how many tickets in a row share a fold, so that a burst of like tickets is not split.
	foldRun = 8

	memberUnits, memberDecay = 32, 0.3
	// openWeight is what an open ticket counts for, with its holder as the answer. Without them,
	// the newest examples would be only those that were quick to resolve.
	openWeight = 0.5
)

// fit trains a panel on examples that come newest first, and uses them up. It also returns what
// its members made of the examples that they had not learned from.
func fit(ctx context.Context, examples []*example, columns int, random *rand.Rand) (panel, []outcome) {
	whitener := newWhitener(examples, columns)
	members, parts := make([]*member, folds), make([]*mixer, folds)
	for i := range members {
		members[i] = newMember(whitener.varies, memberUnits, random)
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
		m.train(ctx, slices.DeleteFunc(slices.Clone(examples), isLeftOut), memberDecay)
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
	result := panel{Whole: merged(trust/folds, parts...)}
	result.Sketch = sketchOf(ctx, &result.Whole, examples, whitener.varies, members[0].random)
	whitener.undo(&result.Whole)
	whitener.undo(&result.Sketch)
	return result, outcomes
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
