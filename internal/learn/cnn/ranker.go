package cnn

import (
	"math"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/cnn/network"
	"github.com/firsthop/firsthop/ticket"
)

// Ranker is a trained network with its experts. It is safe for concurrent use.
type Ranker struct {
	saved   saved
	lexicon lexicon
	scorer  *network.Scorer
	starts  []int // where each expert's sides begin in the scorer's list
	places  map[string]int
}

// Rank implements [learn.Ranker].
func (r *Ranker) Rank(t ticket.Filed, request learn.Request) learn.Ranking {
	query := r.Read(t)
	scores := query.Scores(nil)
	ranking := learn.Softmax(r.saved.Experts, scores, t.Route, request.Top)
	ranking.Unfamiliar = len(query.words) == 0
	if request.Explain {
		for place := range ranking.Experts {
			ranking.Experts[place].Reasons = query.Reasons(r.places[ranking.Experts[place].Expert])
		}
	}
	return ranking
}

// Experts implements [learn.Ranker].
func (r *Ranker) Experts() []learn.Expert { return slices.Clone(r.saved.Experts) }

// Place finds an expert in [Ranker.Experts]. It gives false for one whom the network cannot score.
func (r *Ranker) Place(name string) (int, bool) {
	place, known := r.places[name]
	return place, known && len(r.saved.Experts[place].Words) > 0
}

// Query is a ticket as the network reads it. Experts are named by their places in [Ranker.Experts].
type Query struct {
	ranker   *Ranker
	sentence network.Sentence
	words    []string
	text     string
}

// Read prepares a ticket.
func (r *Ranker) Read(t ticket.Filed) Query {
	document := readTicket(t)
	r.lexicon.lookUp(&document)
	query := Query{ranker: r, text: document.Text}
	query.sentence, query.words = r.lexicon.sentence(document, r.saved.Shape.N)
	return query
}

// Meaning is the whole text as a vector of length 1, or nil unless the vectors are BERT's.
func (q Query) Meaning() []float32 { return q.ranker.lexicon.space.Sentence(q.text) }

// Scores gives the log-odds of each chosen expert, or of each expert if chosen is nil.
func (q Query) Scores(chosen []int) []float32 {
	starts := q.ranker.starts
	var sides []int
	for _, expert := range chosen {
		for side := starts[expert]; side < starts[expert+1]; side++ {
			sides = append(sides, side)
		}
	}
	if chosen != nil && len(sides) == 0 {
		return nil
	}
	odds := q.ranker.scorer.Score(q.sentence, sides)
	scores := make([]float32, 0, len(starts)-1)
	for i := 0; len(odds) > 0; i++ {
		expert := i
		if chosen != nil {
			expert = chosen[i]
		}
		count := starts[expert+1] - starts[expert]
		scores, odds = append(scores, logMeanExp(odds[:count])+q.ranker.saved.Prior[expert]), odds[count:]
	}
	return scores
}

// logMeanExp averages odds, given and returned as logarithms. The best matches dominate it.
func logMeanExp(values []float32) float32 {
	highest, sum := slices.Max(values), 0.0
	for _, value := range values {
		sum += math.Exp(float64(value - highest))
	}
	return highest + float32(math.Log(sum/float64(len(values))))
}
