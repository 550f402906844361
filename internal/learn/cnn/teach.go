package cnn

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/firsthop/firsthop/internal/learn/cnn/network"
	"github.com/firsthop/firsthop/internal/learn/nn"
	"github.com/firsthop/firsthop/internal/parallel"
)

const (
	// A batch of tickets is cut into shards, and so can keep that many cores busy.
	batch, shards = 32, 8
	// wordRate multiplies the learning rate for the word table, each row of which is seldom met.
	wordRate = 10
	// checks is how often the held-out tickets are scored; patience is how many in a row may
	// be clearly worse than the best, by more than slack, before training stops.
	checks, patience, slack = 10, 2, 1.05
)

// teach trains the network with binary cross-entropy, and returns it at its best on the held-out tickets.
func (c *course) teach(ctx context.Context, net *network.Network, random *rand.Rand, report func(done, total int)) (words, weights []float32, err error) {
	visits, heldOut := c.schedule(random)
	steps := (len(visits) + batch - 1) / batch
	optimiser, lessons := net.NewOptimiser(shards), make([]*lesson, shards)
	for i := range lessons {
		lessons[i] = c.newLesson(random.Uint64())
	}
	if len(c.profiles) == 1 {
		steps = 0 // there is nobody to tell the one expert from
	}
	stopper := earlyStop{best: math.Inf(1)}
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		report(step, steps)
		some := visits[step*batch : min(len(visits), (step+1)*batch)]
		rate := c.rate * nn.OneCycle((float64(step)+0.5)/float64(steps))
		optimiser.Step(network.Rates{Weights: rate, Words: rate * wordRate, L2: c.l2},
			func(shard int, pass *network.Pass, gradient *network.Gradient) {
				for i := shard; i < len(some); i += shards {
					lessons[shard].teach(int(some[i]), pass, gradient, 1.0/batch)
				}
			})
		// In the second half every ticket has been seen, and the noise of the highest rates has passed.
		due := (step+1)*checks/steps > step*checks/steps && 2*step >= steps
		if due && len(heldOut) > 0 && stopper.enough(c.loss(net, heldOut), net.Snapshot) {
			break
		}
	}
	report(steps, steps)
	if stopper.weights == nil {
		stopper.words, stopper.weights = net.Snapshot()
	}
	return stopper.words, stopper.weights, nil
}

// loss is the examples' mean cross-entropy, against the same negatives every time.
func (c *course) loss(net *network.Network, examples []int32) float64 {
	var sums [shards]float64
	parallel.For(shards, func(shard int) {
		lesson, pass := c.newLesson(uint64(shard)), net.NewPass()
		for i := shard; i < len(examples); i += shards {
			sums[shard] += lesson.loss(int(examples[i]), pass)
		}
	})
	total := 0.0
	for _, sum := range sums {
		total += sum
	}
	return total / float64(len(examples))
}

// earlyStop keeps the weights that did best. A few hundred tickets measure the loss only roughly,
// so later weights, which have learned more, are preferred unless they are clearly worse.
type earlyStop struct {
	best           float64
	worse          int
	words, weights []float32
}

func (s *earlyStop) enough(loss float64, snapshot func() (words, weights []float32)) bool {
	if !(loss <= s.best*slack) {
		s.worse++
		return s.worse == patience
	}
	s.best, s.worse = min(s.best, loss), 0
	s.words, s.weights = snapshot()
	return false
}
