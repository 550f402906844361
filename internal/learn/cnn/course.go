package cnn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/firsthop/firsthop/internal/learn/cnn/network"
	"github.com/firsthop/firsthop/internal/learn/profile"
)

// course is what the network is taught in one run: some examples, and the experts as those describe them.
type course struct {
	settings
	examples []example // in filing order
	// known is how many of the oldest examples an earlier course has taught.
	known int
	// share is its part of the budget.
	share    float64
	dated    bool
	activity activity
	profiles [][]int32
	resolved [][]int32 // by expert: their examples
}

// course covers the oldest count examples.
func (t *training) course(count int, share float64) *course {
	experts := len(t.experts)
	c := &course{
		settings: t.settings, examples: t.examples[:count], share: share, dated: t.examples[count/2].dated,
		profiles: make([][]int32, experts), resolved: make([][]int32, experts),
	}
	tickets, resolvers := make([]profile.Ticket, count), make([]int, count)
	for i, e := range c.examples {
		tickets[i] = profile.Ticket{Expert: e.resolver, Words: e.words, Weight: float32(c.recency(i))}
		resolvers[i] = e.resolver
		c.resolved[e.resolver] = append(c.resolved[e.resolver], int32(i))
	}
	c.activity = newActivity(resolvers, experts, c.dated)
	for expert, best := range profile.Build(tickets, experts, len(t.words.words), c.M) {
		for _, word := range best {
			c.profiles[expert] = append(c.profiles[expert], word.ID)
		}
	}
	return c
}

// recency is what example i counts for: it halves with each quarter of the history that came after it.
func (c *course) recency(i int) float64 {
	const shortestHalfLife = 500
	if !c.dated {
		return 1
	}
	return math.Pow(0.5, float64(len(c.examples)-1-i)/max(float64(len(c.examples))/4, shortestHalfLife))
}

// side gives the words that stand for an expert when they are paired with example i. For STAR those
// are one of their examples from around its time: another than i, if there is one.
func (c *course) side(expert, i int, random *rand.Rand) network.Sentence {
	theirs := c.resolved[expert]
	if c.variant != STAR || len(theirs) == 0 {
		return network.Sentence{IDs: c.profiles[expert]}
	}
	at, _ := slices.BinarySearch(theirs, int32(i))
	theirs = theirs[max(0, at-keptResolutions):min(len(theirs), at+keptResolutions)]
	pick := random.IntN(len(theirs))
	if theirs[pick] == int32(i) {
		pick = (pick + 1) % len(theirs)
	}
	return network.Sentence{IDs: c.examples[theirs[pick]].words}
}
