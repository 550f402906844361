package vectors

import (
	"context"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/parallel"
)

// maxGrams bounds the model's size. The n-grams that the most words share are kept.
const maxGrams = 100_000

// fastText is a skip-gram whose input vectors are the means of their words' character n-grams.
// A word's vector is composed once a batch and learns as in word2vec; then its n-grams take the
// change. So a pair costs no more than in word2vec, however long its words.
type fastText struct {
	*skipGram
	subwords *subwords
	grams    [][]int32 // each word's shared n-grams, as rows of subwords
	// own stands for the word itself and for the n-grams that it shares with no other word,
	// which would all learn alike. ownShare counts them.
	own      matrix
	ownShare []float32

	words    []int32   // the distinct words of the batch
	uses     []float32 // of each word, in the batch
	gramUses []float32
	changes  matrix // of each of words
}

func trainFastText(ctx context.Context, corpus Corpus, d int, options learn.Options) ([]float32, parts, error) {
	base := newSkipGram(corpus, d, options.Seed)
	if err := base.extend(ctx, corpus.Vocabulary, options); err != nil {
		return nil, parts{}, err
	}
	model := newFastText(corpus, base)
	if err := model.train(ctx, options.Progress, model.learn); err != nil {
		return nil, parts{}, err
	}
	for id := range corpus.Vocabulary {
		model.compose(id)
	}
	mean, grams := model.input.standardise(model.counts, model.random), model.subwords.matrix()
	for i := range grams.rows() {
		f32.Sub(grams.row(i), grams.row(i), mean)
	}
	return model.input.values, parts{Subwords: model.subwords}, nil
}

func newFastText(corpus Corpus, base *skipGram) *fastText {
	size, d := len(corpus.Vocabulary), base.input.d
	hashes := make([][]uint32, size)
	for id, word := range corpus.Vocabulary {
		hashes[id] = gramHashes(word)
	}
	shared := sharedGrams(slices.Concat(hashes...))
	m := &fastText{
		skipGram: base, subwords: &subwords{D: d, Hashes: shared, Vectors: make([]float32, len(shared)*d)},
		grams: make([][]int32, size), own: newMatrix(size, d), ownShare: make([]float32, size),
		uses: make([]float32, size), gramUses: make([]float32, len(shared)), changes: newMatrix(size, d),
	}
	parallel.For(size, func(id int) {
		m.grams[id] = m.subwords.find(hashes[id])
		m.ownShare[id] = float32(1 + len(hashes[id]) - len(m.grams[id]))
		f32.Scale(m.own.row(id), base.input.row(id), float32(1+len(hashes[id]))/m.ownShare[id])
	})
	return m
}

// sharedGrams returns, in order, the hashes that occur more than once.
func sharedGrams(all []uint32) []uint32 {
	slices.Sort(all)
	var repeated []uint32
	var counts []int
	for from, to := 0, 0; from < len(all); from = to {
		for to < len(all) && all[to] == all[from] {
			to++
		}
		if to-from > 1 {
			repeated, counts = append(repeated, all[from]), append(counts, to-from)
		}
	}
	var kept []uint32
	for _, i := range learn.Best(counts, maxGrams) {
		kept = append(kept, repeated[i])
	}
	slices.Sort(kept)
	return kept
}

// compose sets a word's input vector from its parts.
func (m *fastText) compose(id int) {
	row := m.input.row(id)
	f32.Scale(row, m.own.row(id), m.ownShare[id])
	m.subwords.add(row, m.grams[id])
	f32.Scale(row, row, 1/(m.ownShare[id]+float32(len(m.grams[id]))))
}

func (m *fastText) learn(b *batch) {
	m.words = m.words[:0]
	for _, id := range b.words {
		if m.uses[id]++; m.uses[id] == 1 {
			m.words = append(m.words, id)
		}
	}
	m.eachWord(func(id int, change []float32) {
		m.compose(id)
		copy(change, m.input.row(id))
	})
	m.skipGram.learn(b)
	m.eachWord(func(id int, change []float32) {
		f32.Sub(change, m.input.row(id), change)
		f32.Add(m.own.row(id), m.own.row(id), change)
	})
	m.shareChanges()
	clear(m.uses)
}

func (m *fastText) eachWord(job func(id int, change []float32)) {
	parallel.For(maxGroups, func(part int) {
		for i := part * len(m.words) / maxGroups; i < (part+1)*len(m.words)/maxGroups; i++ {
			job(int(m.words[i]), m.changes.row(i))
		}
	})
}

// shareChanges moves each n-gram by the mean change of its words, weighted by their use.
// Their sum would overshoot, as the words did not see each other's changes.
func (m *fastText) shareChanges() {
	clear(m.gramUses)
	for _, id := range m.words {
		for _, gram := range m.grams[id] {
			m.gramUses[gram] += m.uses[id]
		}
	}
	vectors, parts := m.subwords.matrix(), parallel.Workers()
	parallel.For(parts, func(part int) {
		from, to := int32(part*vectors.rows()/parts), int32((part+1)*vectors.rows()/parts)
		for i, id := range m.words {
			for _, gram := range m.grams[id] {
				if gram >= from && gram < to {
					f32.AddScaled(vectors.row(int(gram)), m.uses[id]/m.gramUses[gram], m.changes.row(i))
				}
			}
		}
	})
}
