package cnn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/cnn/network"
	"github.com/firsthop/firsthop/internal/learn/parallel"
	"github.com/firsthop/firsthop/internal/learn/profile"
	"github.com/firsthop/firsthop/internal/learn/vectors"
	"github.com/firsthop/firsthop/ticket"
)

// course is a history as the network is taught it.
type course struct {
	settings
	examples []example // in filing order
	dated    bool
	activity activity
	profiles [][]int32
	resolved [][]int32 // by expert: their examples
}

// example is one resolved ticket.
type example struct {
	ticket   network.Sentence
	resolver int
	passedOn []int // the route's other experts
	// resolution is what STAR matches against.
	resolution []int32
}

// Fit trains the network on a history in filing order, with at least one resolved ticket.
func (v Variant) Fit(ctx context.Context, history []ticket.Ticket, options learn.Options) (*Ranker, error) {
	s, err := v.settings(options)
	if err != nil {
		return nil, err
	}
	resolved := ticket.Resolutions(history)
	experts, place := learn.Resolvers(resolved)

	options.Progress.Report("Reading the words", 0, 0)
	documents := make([]vectors.Document, 2*len(resolved)) // each ticket, then its resolution
	if err := eachOf(ctx, len(resolved), func(i int) {
		documents[2*i], documents[2*i+1] = readTicket(resolved[i].AsFiled()), readResolution(resolved[i])
		documents[2*i].Expert, documents[2*i+1].Expert = place[resolved[i].Resolver], -1
	}); err != nil {
		return nil, err
	}
	words := newLexicon(vocabulary(documents))
	if err := eachOf(ctx, len(documents), func(i int) { words.lookUp(&documents[i]) }); err != nil {
		return nil, err
	}
	written := slices.DeleteFunc(slices.Clone(documents), func(d vectors.Document) bool { return len(d.Words) == 0 })
	table, space, err := vectors.Train(ctx, vectors.Corpus{Vocabulary: words.words, Documents: written}, s.D, options)
	if err != nil {
		return nil, err
	}
	words.space = space

	c := &course{settings: s, examples: make([]example, len(resolved)), dated: !resolved[len(resolved)/2].Created.IsZero()}
	if err := eachOf(ctx, len(resolved), func(i int) {
		c.examples[i] = c.newExample(resolved[i], documents[2*i:], &words, place)
	}); err != nil {
		return nil, err
	}
	c.describeExperts(documents, len(experts), len(words.words))

	random := rand.New(rand.NewPCG(options.Seed, 0))
	table, weights, err := c.teach(ctx, network.New(s.Shape, table, random), random, options.Progress)
	if err != nil {
		return nil, err
	}
	return c.graduate(table, weights, words, experts)
}

func eachOf(ctx context.Context, count int, job func(i int)) error {
	return parallel.Chunks(ctx, count, 64, func(from, to int) {
		for i := from; i < to; i++ {
			job(i)
		}
	})
}

// newExample takes the ticket's two documents.
func (c *course) newExample(t *ticket.Ticket, documents []vectors.Document, words *lexicon, place map[string]int) example {
	e := example{resolver: place[t.Resolver]}
	e.ticket, _ = words.sentence(documents[0], c.N)
	for _, hop := range t.Route {
		other, known := place[hop.Expert]
		if known && other != e.resolver && len(e.passedOn) < c.negatives/2 && !slices.Contains(e.passedOn, other) {
			e.passedOn = append(e.passedOn, other)
		}
	}
	if c.variant == STAR {
		// A bare "fixed" says nothing, so the description stands in for what the resolution leaves unsaid.
		both := vectors.Document{
			Words: slices.Concat(documents[1].Words, documents[0].Words), IDs: slices.Concat(documents[1].IDs, documents[0].IDs),
		}
		_, e.resolution = firstWords(both, c.M, false)
	}
	return e
}

// recency is what example i counts for: it halves with each quarter of the history that came after it.
func (c *course) recency(i int) float64 {
	const shortestHalfLife = 500
	if !c.dated {
		return 1
	}
	return math.Pow(0.5, float64(len(c.examples)-1-i)/max(float64(len(c.examples))/4, shortestHalfLife))
}

func (c *course) describeExperts(documents []vectors.Document, experts, words int) {
	tickets, resolvers := make([]profile.Ticket, len(c.examples)), make([]int, len(c.examples))
	c.resolved = make([][]int32, experts)
	for i, e := range c.examples {
		ids := slices.Concat(documents[2*i].IDs, documents[2*i+1].IDs)
		ids = slices.DeleteFunc(ids, func(id int32) bool { return id == network.Unknown })
		tickets[i] = profile.Ticket{Expert: e.resolver, Words: ids, Weight: float32(c.recency(i))}
		resolvers[i] = e.resolver
		c.resolved[e.resolver] = append(c.resolved[e.resolver], int32(i))
	}
	c.activity = newActivity(resolvers, experts, c.dated)
	c.profiles = make([][]int32, experts)
	for expert, best := range profile.Build(tickets, experts, words, c.M) {
		for _, word := range best {
			c.profiles[expert] = append(c.profiles[expert], word.ID)
		}
	}
}

// side gives the words that stand for an expert when they are paired with example i.
func (c *course) side(expert, i int, random *rand.Rand) network.Sentence {
	if c.variant == STAR {
		return network.Sentence{IDs: c.examples[c.neighbour(expert, i, random)].resolution}
	}
	return network.Sentence{IDs: c.profiles[expert]}
}

// neighbour picks one of the expert's examples from around the time of example i: another, if there is one.
func (c *course) neighbour(expert, i int, random *rand.Rand) int32 {
	theirs := c.resolved[expert]
	at, _ := slices.BinarySearch(theirs, int32(i))
	theirs = theirs[max(0, at-keptResolutions):min(len(theirs), at+keptResolutions)]
	pick := random.IntN(len(theirs))
	if theirs[pick] == int32(i) {
		pick = (pick + 1) % len(theirs)
	}
	return theirs[pick]
}
