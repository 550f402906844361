package vectors

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/parallel"
)

const (
	window      = 5    // a word predicts up to this many on each side
	negatives   = 5    // sampled words for each true one
	subsampling = 1e-3 // words more frequent than this are thinned
	firstRate   = 0.04
	startLength = 0.05 // of an untrained row

	// Small histories get many passes and large ones few: about wordBudget words in all.
	wordBudget = 6_000_000
	maxEpochs  = 30

	batchWords = 1 << 15
	maxGroups  = 8
	groupWords = 400 // the fewest that make a group a fair sample of negatives
)

// skipGram is word2vec's skip-gram with negative sampling, made parallel without races.
// The vocabulary is dealt into groups, and a batch's pairs are sorted by the groups of their two
// words. Jobs that run together share no group on either side, and draw negatives from their own,
// so the result is that of one sequential order whatever the number of cores.
type skipGram struct {
	documents     []Document
	counts        []int
	epochs        int
	input, output matrix
	keep          []float32 // each word's chance to survive subsampling
	groupOf       []uint8
	groups        []group
	logistic      *logistic
	random        *rand.Rand
}

type group struct {
	noise   []int32  // the group's words, each as often as it should be drawn
	pairs   [][]pair // those whose centre is in this group, by the group of the context
	random  rand.PCG
	before  []float32 // the centre, before its step
	targets [1 + negatives]uint32
	steps   [1 + negatives]float32
	_       [64]byte // keeps two cores' generators off one cache line
}

type pair struct{ centre, context int32 }

// batch is a run of texts, after subsampling.
type batch struct {
	words []int32
	ends  []int // of each text in words
	rate  float32
}

func newSkipGram(corpus Corpus, d int, seed uint64) *skipGram {
	size := len(corpus.Vocabulary)
	m := &skipGram{
		documents: corpus.Documents, counts: corpus.counts(), input: newMatrix(size, d), output: newMatrix(size, d),
		keep: make([]float32, size), logistic: newLogistic(), random: newRandom(seed),
	}
	m.input.randomise(m.random, startLength)
	total := 1
	for _, count := range m.counts {
		total += count
	}
	m.epochs = min(maxEpochs, (wordBudget+total-1)/total)
	// In a tiny vocabulary every word is frequent, and thinning them all would leave nothing.
	threshold := max(subsampling, 2/float64(size+1)) * float64(total)
	for id, count := range m.counts {
		ratio := threshold / float64(max(count, 1))
		m.keep[id] = float32(math.Sqrt(ratio) + ratio)
	}
	m.deal()
	return m
}

// deal spreads the words over the groups in order of frequency, so that the groups are alike.
func (m *skipGram) deal() {
	count := 1
	for count < maxGroups && 2*count*groupWords <= len(m.counts) {
		count *= 2
	}
	m.groups, m.groupOf = make([]group, count), make([]uint8, len(m.counts))
	for i := range m.groups {
		// The spare capacity is there for the same reason as the group's padding.
		m.groups[i].before = make([]float32, m.input.d, m.input.d+16)
		m.groups[i].pairs = make([][]pair, count)
		m.groups[i].random.Seed(m.random.Uint64(), uint64(i))
	}
	mass := 0.0
	for _, count := range m.counts {
		mass += math.Pow(float64(count), 0.75)
	}
	const drawsPerWord = 8
	scale := drawsPerWord * float64(len(m.counts)) / max(mass, 1)
	for place, id := range learn.Best(m.counts, 0) {
		m.groupOf[id] = uint8(place % count)
		g := &m.groups[place%count]
		for range int(math.Ceil(scale * math.Pow(float64(m.counts[id]), 0.75))) {
			g.noise = append(g.noise, int32(id))
		}
	}
}

// train hands step each batch of each epoch, at a falling rate.
func (m *skipGram) train(ctx context.Context, progress learn.Progress, step func(*batch)) error {
	var b batch
	total := m.epochs * len(m.documents)
	for epoch := range m.epochs {
		for place, i := range m.random.Perm(len(m.documents)) {
			for _, id := range m.documents[i].IDs {
				if id >= 0 && (m.keep[id] >= 1 || m.random.Float32() < m.keep[id]) {
					b.words = append(b.words, id)
				}
			}
			b.ends = append(b.ends, len(b.words))
			if len(b.words) < batchWords && place < len(m.documents)-1 {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			done := epoch*len(m.documents) + place + 1
			b.rate = firstRate * (1 - float32(done-len(b.ends)/2)/float32(total+1))
			step(&b)
			b.words, b.ends = b.words[:0], b.ends[:0]
			progress.Report("Learning word vectors", done, total)
		}
	}
	return nil
}

// learn takes one step for each pair of the batch.
func (m *skipGram) learn(b *batch) {
	count := len(m.groups)
	parallel.For(count, func(g int) { m.collect(g, b) })
	for shift := range count {
		parallel.For(count, func(g int) { m.descend(&m.groups[g], (g+shift)%count, b.rate) })
	}
}

// collect lists the batch's pairs whose centre is in the group.
func (m *skipGram) collect(index int, b *batch) {
	g := &m.groups[index]
	var pairs [maxGroups][]pair
	for i := range g.pairs {
		pairs[i] = g.pairs[i][:0]
	}
	start := 0
	for _, end := range b.ends {
		for i := start; i < end; i++ {
			centre := b.words[i]
			if int(m.groupOf[centre]) != index {
				continue
			}
			reach := 1 + g.below(window)
			for j := max(start, i-reach); j < min(end, i+reach+1); j++ {
				if to := m.groupOf[b.words[j]]; j != i {
					pairs[to] = append(pairs[to], pair{centre, b.words[j]})
				}
			}
		}
		start = end
	}
	copy(g.pairs, pairs[:])
}

// descend learns the pairs from one group's centres to another's contexts.
func (m *skipGram) descend(g *group, to int, rate float32) {
	noise := m.groups[to].noise
	for _, p := range g.pairs[to] {
		centre, targets := m.input.row(int(p.centre)), append(g.targets[:0], uint32(p.context))
		for range negatives {
			if id := noise[g.below(len(noise))]; id != p.context {
				targets = append(targets, uint32(id))
			}
		}
		steps := g.steps[:len(targets)]
		for i, id := range targets {
			steps[i] = f32.DotProductUnsafe(centre, m.output.row(int(id)))
		}
		for i, score := range steps {
			steps[i] = -rate * m.logistic.at(score)
		}
		steps[0] += rate
		copy(g.before, centre)
		kernel.AddFromRows(centre, m.output.values, targets, steps)
		kernel.AddToRows(g.before, m.output.values, targets, steps)
	}
}

// below draws a number from 0 to n-1.
func (g *group) below(n int) int { return int(g.random.Uint64() >> 32 * uint64(n) >> 32) }

// logistic tabulates 1/(1+exp(-x)) from -logisticReach to logisticReach.
type logistic [1024]float32

const logisticReach = 8

func newLogistic() *logistic {
	var table logistic
	for i := range table {
		x := ((float64(i)+0.5)*2/float64(len(table)) - 1) * logisticReach
		table[i] = float32(1 / (1 + math.Exp(-x)))
	}
	return &table
}

func (table *logistic) at(x float32) float32 {
	place := int((x + logisticReach) * (float32(len(table)) / (2 * logisticReach)))
	return table[max(0, min(place, len(table)-1))]
}
