package vectors

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/bert"
)

// DefaultEncoder is an eighth of a base model's work, and was trained to put like texts together.
const DefaultEncoder = "sentence-transformers/all-MiniLM-L6-v2"

const (
	// fittingTexts are kept at the encoder's full width, to fit the projection.
	fittingTexts = 512
	// mostTexts, at a d of 64, give the words their mean states. Their readings are kept, about 400 MB
	// at most, and any other text is encoded when it is asked for: so each is encoded once.
	mostTexts = 20_000
)

func trainBERT(ctx context.Context, corpus Corpus, d int, options learn.Options) ([]float32, parts, error) {
	encoder, err := bert.Open(ctx, cmp.Or(options.Encoder, DefaultEncoder), options.Progress)
	if err != nil {
		return nil, parts{}, err
	}
	if !options.Frozen {
		if err := encoder.Tune(ctx, corpus.examples(), options.Seed, options.Progress); err != nil {
			return nil, parts{}, err
		}
	}
	random := newRandom(options.Seed)
	c := &contextual{Encoder: encoder.Weights, encoder: encoder}
	if err := c.readAll(ctx, corpus.sample(mostTexts*64/max(d, 64), random), d, random, options.Progress); err != nil {
		return nil, parts{}, err
	}
	c.average(corpus, random)
	return slices.Clone(c.Means), parts{Contextual: c}, nil
}

func (c Corpus) examples() []bert.Example {
	var examples []bert.Example
	for _, document := range c.Documents {
		if document.Expert >= 0 && !document.HeldOut {
			examples = append(examples, bert.Example{Text: document.Text, Class: document.Expert})
		}
	}
	return examples
}

// sample gives distinct texts in random order: the newest tickets' and, as nobody will ask for them
// again, only those resolutions that bring a new word.
func (c Corpus) sample(most int, random *rand.Rand) []string {
	var texts []string
	taken, met := map[string]bool{}, make([]bool, len(c.Vocabulary))
	isNew := func(id int32) bool { return id >= 0 && !met[id] }
	for _, resolutions := range []bool{false, true} {
		for _, document := range slices.Backward(c.Documents) {
			if len(texts) == most || taken[document.Text] || (document.Expert < 0) != resolutions ||
				resolutions && !slices.ContainsFunc(document.IDs, isNew) {
				continue
			}
			taken[document.Text], texts = true, append(texts, document.Text)
			for _, id := range document.IDs {
				if id >= 0 {
					met[id] = true
				}
			}
		}
	}
	random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	return texts
}

// readAll fits the projection to the first texts, and keeps the readings of all.
func (c *contextual) readAll(ctx context.Context, texts []string, d int, random *rand.Rand, progress learn.Progress) error {
	readings, first := make([]reading, len(texts)), min(len(texts), fittingTexts)
	report := func(done int) { progress.Report("Reading tickets with BERT", done, len(texts)) }
	if err := bert.InParallel(ctx, first, func(i int) { readings[i] = c.encode(texts[i]) }, report); err != nil {
		return err
	}
	samples := matrix{d: c.Encoder.Shape.Hidden}
	for _, r := range readings[:first] {
		samples.values = append(samples.values, r.vectors.values...)
	}
	c.Projection = fitProjection(samples, d, random)
	err := bert.InParallel(ctx, len(texts), func(i int) {
		if i >= first {
			readings[i] = c.encode(texts[i])
		}
		readings[i].vectors = c.Projection.apply(readings[i].vectors)
	}, func(done int) { report(max(done, first)) })
	c.known = make(map[string]reading, len(texts))
	for i, text := range texts {
		c.known[text] = readings[i]
	}
	return err
}

// average gives each word its mean state. One that has none, such as a field's, gets a random direction.
func (c *contextual) average(corpus Corpus, random *rand.Rand) {
	means := newMatrix(len(corpus.Vocabulary), c.Projection.D)
	for _, document := range corpus.Documents {
		r := c.known[document.Text]
		for i, word := range r.words {
			if at := slices.Index(document.Words, word); at >= 0 && document.IDs[at] >= 0 {
				mean := means.row(int(document.IDs[at]))
				f32.Add(mean, mean, r.vectors.row(i))
			}
		}
	}
	for id := range corpus.Vocabulary {
		if mean := means.row(id); f32.MaxAbs(mean) > 0 {
			resize(mean, length)
		} else {
			randomDirection(mean, random, length)
		}
	}
	c.Means = means.values
}
