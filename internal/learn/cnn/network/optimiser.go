package network

import (
	"github.com/firsthop/firsthop/internal/learn/nn"
	"github.com/firsthop/firsthop/internal/parallel"
)

// Optimiser trains a network in mini-batches, on all cores. A batch is cut into a fixed number of
// shards, whose gradients are summed in order, so the weights never depend on the number of cores.
type Optimiser struct {
	net            *Network
	gradients      []*Gradient
	passes         chan *Pass
	weights, words *nn.AdamW
	used           rowSet
	steps          int
}

// Rates steer one step.
type Rates struct {
	// Weights and Words are the learning rates of the layers and of the word table.
	Weights, Words float64
	L2             float64
}

// NewOptimiser prepares for batches of the given number of shards.
func (n *Network) NewOptimiser(shards int) *Optimiser {
	o := &Optimiser{
		net: n, passes: make(chan *Pass, min(shards, parallel.Workers())), used: newRowSet(n.Words.Rows),
		weights: nn.NewAdamW(len(n.Weights)), words: nn.NewAdamW(len(n.Words.Data)),
	}
	for range shards {
		o.gradients = append(o.gradients, n.NewGradient())
	}
	for range cap(o.passes) {
		o.passes <- n.NewPass()
	}
	return o
}

// Step has each shard add up its gradient, and then moves the weights.
func (o *Optimiser) Step(rates Rates, shard func(i int, pass *Pass, gradient *Gradient)) {
	parallel.For(len(o.gradients), func(i int) {
		pass, gradient := <-o.passes, o.gradients[i]
		gradient.used.reset()
		gradient.rows = gradient.rows[:0]
		shard(i, pass, gradient)
		o.passes <- pass
	})

	o.used.reset()
	for _, gradient := range o.gradients {
		for _, id := range gradient.used.ids {
			o.used.add(id)
		}
	}
	o.weights.Next(rates.Weights, rates.L2)
	o.words.Next(rates.Words, rates.L2)
	const weightsAJob, wordsAJob = 4096, 256
	weightJobs := (len(o.net.Weights) + weightsAJob - 1) / weightsAJob
	parallel.For(weightJobs+(len(o.used.ids)+wordsAJob-1)/wordsAJob, func(job int) {
		if job < weightJobs {
			o.updateWeights(job*weightsAJob, min((job+1)*weightsAJob, len(o.net.Weights)))
			return
		}
		ids := o.used.ids[(job-weightJobs)*wordsAJob:]
		for _, id := range ids[:min(len(ids), wordsAJob)] {
			o.updateWord(id)
		}
	})
	o.steps++
	o.recentre(max(1/float32(o.steps), 0.1))
	o.net.use(true)
}

func (o *Optimiser) updateWeights(from, to int) {
	sum := o.gradients[0].weights[from:to]
	for _, gradient := range o.gradients[1:] {
		addTo(sum, gradient.weights[from:to])
		clear(gradient.weights[from:to])
	}
	o.weights.Update(o.net.Weights, from, sum)
}

func (o *Optimiser) updateWord(id int32) {
	var sum []float32
	for _, gradient := range o.gradients {
		if row := gradient.word(id, o.net.Shape.D); sum == nil {
			sum = row
		} else if row != nil {
			addTo(sum, row)
		}
	}
	o.words.Update(o.net.Words.Data, int(id)*o.net.Shape.D, sum)
}
