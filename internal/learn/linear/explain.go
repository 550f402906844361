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
	text     string
	features []entry
}

func (r *ranker) wordsOf(t ticket.Filed, row []entry) []word {
	unclaimed := make(map[uint32]entry, len(row))
	for _, e := range row {
		unclaimed[r.Vocabulary.Buckets[e.feature]] = e
	}
	var words []word
	eachTerm(t, func(hash uint32, source string, _ int) {
		bucket := hash >> r.Vocabulary.Shift
		e, ok := unclaimed[bucket]
		if !ok || source == "" || text.IsStopWord(source) {
			return
		}
		delete(unclaimed, bucket)
		if len(words) == 0 || words[len(words)-1].text != source {
			words = append(words, word{text: source})
		}
		last := &words[len(words)-1]
		last.features = append(last.features, e)
	})
	return words
}

// explain names the words that raised an expert's score the most.
func (r *ranker) explain(words []word, expert uint32) *learn.Reasons {
	gains := make([]float32, len(words))
	for i, w := range words {
		for _, e := range w.features {
			experts, values := r.Weights.of(e.feature)
			if at, found := slices.BinarySearch(experts, expert); found {
				gains[i] += e.value * values[at]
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
