package network

import (
	"math/rand/v2"
	"testing"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// The benchmarks do the work of speed() in bench/cnn_att.py: full-length sentences of words drawn
// evenly from 30,000, so that neither padding nor shared words save anything much.
const benchmarkWords = 30_000

func randomSentences(random *rand.Rand, count, length, vocabulary int) []Sentence {
	sentences := make([]Sentence, count)
	for i := range sentences {
		for range length {
			sentences[i].IDs = append(sentences[i].IDs, random.Int32N(int32(vocabulary)))
		}
	}
	return sentences
}

func randomNetwork(shape Shape, vocabulary int, random *rand.Rand) *Network {
	words := kernel.NewMatrix(vocabulary, shape.D).Data
	for i := range words {
		words[i] = float32(random.NormFloat64())
	}
	return New(shape, words, random)
}

// BenchmarkTrain takes one optimiser step on 1,024 pairs, forward and backward for every one.
func BenchmarkTrain(b *testing.B) {
	const shards, tickets, candidates = 16, 4, 16
	random, shape := rand.New(rand.NewPCG(1, 0)), Reference()
	optimiser := randomNetwork(shape, benchmarkWords, random).NewOptimiser(shards)
	filed := randomSentences(random, shards*tickets, shape.N, benchmarkWords)
	profiles := randomSentences(random, shards*tickets*candidates, shape.M, benchmarkWords)
	for b.Loop() {
		optimiser.Step(Rates{Weights: 1e-3, Words: 1e-3, L2: 0.01}, func(shard int, pass *Pass, gradient *Gradient) {
			mode := Mode{Training: true, Dropout: 0.1, Random: rand.New(rand.NewPCG(uint64(shard), 0))}
			for t := shard * tickets; t < (shard+1)*tickets; t++ {
				odds := pass.Forward(filed[t], profiles[t*candidates:][:candidates], mode)
				pass.Backward(gradient, odds)
			}
		})
	}
	b.ReportMetric(float64(b.N*len(profiles))/b.Elapsed().Seconds(), "pairs/s")
}

// BenchmarkRank scores one ticket against 582 experts.
func BenchmarkRank(b *testing.B) {
	random, shape := rand.New(rand.NewPCG(1, 0)), Reference()
	profiles := randomSentences(random, 582, shape.M, benchmarkWords)
	scorer := randomNetwork(shape, benchmarkWords, random).NewScorer(profiles)
	filed := randomSentences(random, 1, shape.N, benchmarkWords)[0]
	for b.Loop() {
		scorer.Score(filed, nil)
	}
	b.ReportMetric(float64(b.N*len(profiles))/b.Elapsed().Seconds(), "pairs/s")
}
