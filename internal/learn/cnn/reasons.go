package cnn

import (
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
)

const mostReasons = 6

// Reasons gives the ticket's words that are in the expert's profile and, from a network with attention,
// the pairs of words that it found closest.
func (q Query) Reasons(expert int) *learn.Reasons {
	reasons := &learn.Reasons{}
	for _, word := range q.ranker.saved.Experts[expert].Words {
		if len(reasons.Words) < mostReasons && slices.Contains(q.words, word) {
			reasons.Words = append(reasons.Words, word)
		}
	}
	side := q.ranker.saved.Sides[expert][0]
	if !q.ranker.saved.Shape.Attention || len(side) == 0 || len(q.words) == 0 {
		return reasons
	}
	attention := q.ranker.scorer.Attention(q.sentence, q.ranker.starts[expert])
	closest, strengths := make([]int, len(q.words)), make([]float32, len(q.words))
	for j := range side {
		for i, a := range attention.Row(j) {
			if a > strengths[i] {
				closest[i], strengths[i] = j, a
			}
		}
	}
	for _, i := range learn.Best(strengths, mostReasons) {
		reasons.Attention = append(reasons.Attention, learn.Attention{
			TicketWord: q.words[i], ProfileWord: q.ranker.lexicon.words[side[closest[i]]], Weight: float64(strengths[i]),
		})
	}
	return reasons
}
