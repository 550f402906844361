package blend

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/parallel"
)

const (
	// With the linear term, sketchUnits fill one tile of a product.
	sketchUnits, sketchExamples = 5, 8000
	// softness divides the log-odds that a sketch learns, or the unlikely candidates, whom it is for, would teach it nothing.
	softness = 3
)

// sketchOf trains a small mixer to give the examples the probabilities that the whole one does.
func sketchOf(ctx context.Context, whole *mixer, examples []*example, varies []bool, random *rand.Rand) mixer {
	taught := make([]*example, min(len(examples), sketchExamples))
	parallel.For(len(taught), func(i int) {
		x := *examples[i*len(examples)/len(taught)]
		x.priors, x.target = slices.Clone(x.priors), (&member{mixer: *whole}).forward(&x)
		f32.Scale(x.priors, x.priors, 1.0/softness)
		x.predict(x.target, x.target, 1.0/softness)
		taught[i] = &x
	})
	sketch := newMember(varies, sketchUnits, random)
	sketch.train(ctx, taught, 0)
	return merged(softness, &sketch.mixer)
}
