package vectors

import (
	"context"
	"math"

	"github.com/firsthop/firsthop/internal/learn"
)

// trainTFIDF gives each word a random direction, scaled by its mean TF-IDF weight in the texts that hold it.
func trainTFIDF(_ context.Context, corpus Corpus, d int, options learn.Options) ([]float32, parts, error) {
	counts, holders := corpus.counts(), make([]int, len(corpus.Vocabulary))
	lastHolder := make([]int, len(corpus.Vocabulary))
	for i, document := range corpus.Documents {
		for _, id := range document.IDs {
			if id >= 0 && lastHolder[id] != i+1 {
				lastHolder[id] = i + 1
				holders[id]++
			}
		}
	}
	weights := make([]float64, len(counts))
	var sum, uses float64
	for id, count := range counts {
		texts := float64(holders[id] + 1)
		weights[id] = (1 + math.Log(float64(count+1)/texts)) * (1 + math.Log(float64(len(corpus.Documents)+1)/texts))
		sum, uses = sum+weights[id]*texts, uses+texts
	}
	table, random := newMatrix(len(counts), d), newRandom(options.Seed)
	for id, weight := range weights {
		randomDirection(table.row(id), random, float32(length*weight*uses/sum))
	}
	return table.values, parts{}, nil
}
