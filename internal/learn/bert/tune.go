package bert

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/parallel"
)

const (
	// tuningBudget bounds pieces times the top layer's weights, and so the time that tuning takes:
	// 340,000 pieces for MiniLM, 85,000 for a base model.
	tuningBudget = 6e11
	// tuningFloats bounds the states that are kept for it.
	tuningFloats = 128 << 20
)

// Example is a text and the number of its class, from 0.
type Example struct {
	Text  string
	Class int
}

// lesson is an example, with the states that the top layer takes.
type lesson struct {
	Example
	states kernel.Matrix
}

// Tune fits the top layer, with a linear classifier on its mean state, to as many of the last
// examples as its budget allows. The classifier is then dropped.
func (e *Encoder) Tune(ctx context.Context, examples []Example, seed uint64, progress learn.Progress) error {
	lessons, classes := e.choose(examples)
	if classes < 2 {
		return nil
	}
	top := len(e.layers) - 1
	err := InParallel(ctx, len(lessons), func(i int) {
		lessons[i].states = e.embed(e.pieces(lessons[i].Text))
		e.run(e.layers[:top], lessons[i].states)
	}, func(done int) { progress.Report("Reading tickets to adapt BERT", done, len(lessons)) })
	if err != nil {
		return err
	}
	c := newClassifier(e.Shape, e.Layers[top], classes)
	if err := c.fit(ctx, lessons, rand.New(rand.NewPCG(seed, 0)), progress); err != nil {
		return err
	}
	copy(e.Layers[top], c.weights)
	e.layers[top].freeze(e.Layers[top])
	for _, l := range lessons {
		e.begun.Store(l.Text, l.states)
	}
	return nil
}

// InParallel runs count jobs on all cores, a few hundred at a time, and tells how many are done after each lot.
func InParallel(ctx context.Context, count int, job func(i int), finished func(done int)) error {
	const lot = 256
	for from := 0; from < count; from += lot {
		to := min(count, from+lot)
		if err := parallel.Chunks(ctx, to-from, 1, func(i, _ int) { job(from + i) }); err != nil {
			return err
		}
		finished(to)
	}
	return nil
}

// choose takes the last distinct texts that fit the budget, and numbers their classes afresh.
func (e *Encoder) choose(examples []Example) (lessons []lesson, classes int) {
	left := min(int(tuningBudget/float64(len(e.Layers[0]))), tuningFloats/e.Shape.Hidden)
	taken, numbers := map[string]bool{}, map[int]int{}
	for _, example := range slices.Backward(examples) {
		if taken[example.Text] {
			continue
		}
		if left -= len(e.pieces(example.Text)); left < 0 {
			break
		}
		if _, known := numbers[example.Class]; !known {
			numbers[example.Class] = len(numbers)
		}
		taken[example.Text] = true
		lessons = append(lessons, lesson{Example: Example{example.Text, numbers[example.Class]}})
	}
	return lessons, len(numbers)
}
