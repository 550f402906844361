package cnn

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/cnn/network"
	"github.com/firsthop/firsthop/internal/learn/vectors"
	"github.com/firsthop/firsthop/internal/parallel"
	"github.com/firsthop/firsthop/ticket"
)

// Fit trains the network on a history in filing order, with at least one resolved ticket.
func (v Variant) Fit(ctx context.Context, history []ticket.Ticket, options learn.Options) (*Ranker, error) {
	t, err := v.prepare(ctx, ticket.Resolutions(history), 0, options)
	if err != nil {
		return nil, err
	}
	return t.run(ctx, t.course(len(t.examples), 1), "Training the network")
}

// FitInTwo trains on the known resolved tickets, of which there must be one, and hands that network to try.
// Then it trains on with the later ones too. Together they get half of a Fit's budget.
func (v Variant) FitInTwo(
	ctx context.Context, known, later []*ticket.Ticket, options learn.Options, try func(early *Ranker) error,
) (*Ranker, error) {
	t, err := v.prepare(ctx, slices.Concat(known, later), len(later), options)
	if err != nil {
		return nil, err
	}
	early, err := t.run(ctx, t.course(len(known), 0.3), "Training the network")
	if err != nil {
		return nil, err
	}
	early.lexicon = t.words // which remembers the texts that it has read
	if err := try(early); err != nil {
		return nil, err
	}
	whole := t.course(len(t.examples), 0.2)
	whole.known = len(known)
	return t.run(ctx, whole, "Training on the newest tickets")
}

// training is a history, read and ready to teach.
type training struct {
	settings
	experts  []learn.Expert
	words    lexicon
	examples []example // in filing order
	net      *network.Network
	random   *rand.Rand
	progress learn.Progress
}

// example is one resolved ticket.
type example struct {
	ticket   network.Sentence
	resolver int
	passedOn []int // the route's other experts
	dated    bool
	// words holds the known words of its resolution and then of its text.
	words []int32
}

// prepare reads the tickets. The word vectors do not learn who resolved the last heldOut of them.
func (v Variant) prepare(ctx context.Context, resolved []*ticket.Ticket, heldOut int, options learn.Options) (*training, error) {
	s, err := v.settings(options)
	if err != nil {
		return nil, err
	}
	experts, place := learn.Resolvers(resolved)
	t := &training{settings: s, experts: experts, random: rand.New(rand.NewPCG(options.Seed, 0)), progress: options.Progress}

	options.Progress.Report("Reading the words", 0, 0)
	documents := make([]vectors.Document, 2*len(resolved)) // each ticket, then its resolution
	if err := parallel.Each(ctx, len(resolved), func(i int) {
		filed, resolution := readTicket(resolved[i].AsFiled()), readResolution(resolved[i])
		filed.Expert, filed.HeldOut, resolution.Expert = place[resolved[i].Resolver], i >= len(resolved)-heldOut, -1
		documents[2*i], documents[2*i+1] = filed, resolution
	}); err != nil {
		return nil, err
	}
	t.words = newLexicon(vocabulary(documents))
	if err := parallel.Each(ctx, len(documents), func(i int) { t.words.lookUp(&documents[i]) }); err != nil {
		return nil, err
	}

	written := slices.DeleteFunc(slices.Clone(documents), func(d vectors.Document) bool { return len(d.Words) == 0 })
	table, space, err := vectors.Train(ctx, vectors.Corpus{Vocabulary: t.words.words, Documents: written}, s.D, options)
	if err != nil {
		return nil, err
	}
	t.words.space, t.net = space, network.New(s.Shape, table, t.random)

	t.examples = make([]example, len(resolved))
	return t, parallel.Each(ctx, len(resolved), func(i int) {
		t.examples[i] = t.newExample(resolved[i], documents[2*i], documents[2*i+1], place)
	})
}

func (t *training) newExample(resolved *ticket.Ticket, filed, resolution vectors.Document, place map[string]int) example {
	e := example{resolver: place[resolved.Resolver], dated: !resolved.Created.IsZero()}
	e.ticket, _ = t.words.sentence(filed, t.N)
	for _, hop := range resolved.Route {
		other, known := place[hop.Expert]
		if known && other != e.resolver && len(e.passedOn) < t.negatives/2 && !slices.Contains(e.passedOn, other) {
			e.passedOn = append(e.passedOn, other)
		}
	}
	e.words = slices.DeleteFunc(slices.Concat(resolution.IDs, filed.IDs), func(id int32) bool { return id == network.Unknown })
	if t.variant == STAR { // which matches these words as a sentence
		both := vectors.Document{Words: slices.Concat(resolution.Words, filed.Words), IDs: slices.Concat(resolution.IDs, filed.IDs)}
		_, e.words = firstWords(both, t.M, false)
	}
	return e
}

func (t *training) run(ctx context.Context, c *course, stage string) (*Ranker, error) {
	table, weights, err := c.teach(ctx, t.net, t.random, func(done, total int) { t.progress.Report(stage, done, total) })
	if err != nil {
		return nil, err
	}
	return c.graduate(table, weights, t.words, slices.Clone(t.experts))
}
