// Package profile finds the words that describe each expert: those in many of the expert's
// tickets and in few other experts'.
package profile

import (
	"math"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/parallel"
)

// Ticket is a resolved ticket.
type Ticket struct {
	Expert int
	// Words are the ids of the words in its description and resolution. Repeats count once.
	Words []int32
	// Weight is what the ticket counts for. Zero stands for 1.
	Weight float32
}

// Word is one entry of a profile.
type Word struct {
	ID    int32
	Score float32
}

// Build returns each expert's size best words, the best first. A word scores
//
//	(the expert's tickets with it) * log((1 + experts) / experts who resolved a ticket with it)
//
// Experts are numbered from 0 to experts-1, and words from 0 to words-1. Of equal words, the one
// that the expert met first wins.
func Build(tickets []Ticket, experts, words, size int) [][]Word {
	own := make([][]*Ticket, experts)
	for i := range tickets {
		own[tickets[i].Expert] = append(own[tickets[i].Expert], &tickets[i])
	}
	profiles := make([][]Word, experts)
	workers := parallel.Workers()
	parallel.For(workers, func(worker int) {
		seen := make([]sighting, words)
		for expert := worker; expert < experts; expert += workers {
			profiles[expert] = count(own[expert], seen)
		}
	})
	users := make([]int32, words)
	for _, counts := range profiles {
		for _, word := range counts {
			users[word.ID]++
		}
	}
	parallel.For(experts, func(expert int) {
		counts := profiles[expert]
		scores := make([]float32, len(counts))
		for i, word := range counts {
			scores[i] = word.Score * Rarity(experts, int(users[word.ID]))
		}
		best := learn.Best(scores, size)
		profiles[expert] = make([]Word, len(best))
		for place, i := range best {
			profiles[expert][place] = Word{counts[i].ID, scores[i]}
		}
	})
	return profiles
}

// Rarity is the weight of a word that users of the experts have met.
func Rarity(experts, users int) float32 {
	return float32(math.Log(float64(1+experts) / float64(users)))
}

// sighting says where a word stands in an expert's counts, and which ticket had it last. Both start at 1.
type sighting struct{ place, ticket int32 }

// count sums the weights of the tickets that have each word. It leaves seen as it found it: empty.
func count(tickets []*Ticket, seen []sighting) []Word {
	var counts []Word
	for i, t := range tickets {
		weight := t.Weight
		if weight == 0 {
			weight = 1
		}
		for _, id := range t.Words {
			last := &seen[id]
			if last.place == 0 {
				counts = append(counts, Word{ID: id})
				last.place = int32(len(counts))
			}
			if last.ticket != int32(i+1) {
				last.ticket = int32(i + 1)
				counts[last.place-1].Score += weight
			}
		}
	}
	for _, word := range counts {
		seen[word.ID] = sighting{}
	}
	return counts
}
