package linear

import (
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/ticket"
)

const reasonWords = 5

// word is one of a ticket's words, with the features of itself and its parts.
type word struct {
	text string
	row
}

func (r *ranker) wordsOf(t ticket.Filed, terms row) []word {
	unclaimed := make(map[uint32]int, len(terms.features))
	for at, feature := range terms.features {
		unclaimed[r.Vocabulary.Buckets[feature]] = at
	}
	var words []word
	eachTerm(t, func(hash uint32, source string, _ int) {
		bucket := hash >> r.Vocabulary.Shift
		at, ok := unclaimed[bucket]
		if !ok || source == "" || text.IsStopWord(source) {
			return
		}
		delete(unclaimed, bucket)
		if len(words) == 0 || words[len(words)-1].text != source {
			words = append(words, word{text: source})
		}
		last := &words[len(words)-1]
		last.features, last.values = append(last.features, terms.features[at]), append(last.values, terms.values[at])
	})
	return words
}

// explain names the words that raised an expert's score the most.
func (r *ranker) explain(words []word, expert uint32) *learn.Reasons {
	gains := make([]float32, len(words))
	for i, w := range words {
		for j, feature := range w.features {
			experts, values := r.Weights.of(feature)
			if at, found := slices.BinarySearch(experts, expert); found {
				gains[i] += w.values[j] * values[at]
			}
		}
	}
	var reasons learn.Reasons
	for _, i := range learn.Best(gains, reasonWords) {
		if gains[i] > 0 {
			reasons.Words = append(reasons.Words, words[i].text)
		}
	}
	return &reasons
}
