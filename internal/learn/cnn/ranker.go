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
}

// Rank implements [learn.Ranker].
func (r *Ranker) Rank(t ticket.Filed, request learn.Request) learn.Ranking {
	query := r.Read(t)
	scores := query.Scores(nil)
	for expert, prior := range r.saved.Prior {
		scores[expert] += prior
	}
	ranking := learn.Softmax(r.saved.Experts, scores, t.Route, request.Top)
	ranking.Unfamiliar = len(query.words) == 0
	if request.Explain {
		for place := range ranking.Experts {
			candidate := &ranking.Experts[place]
			candidate.Reasons = query.Reasons(slices.IndexFunc(r.saved.Experts, func(e learn.Expert) bool { return e.Name == candidate.Expert }))
		}
	}
	return ranking
}

// Experts implements [learn.Ranker].
func (r *Ranker) Experts() []learn.Expert { return slices.Clone(r.saved.Experts) }

// Query is a ticket as the network reads it. Experts are named by their places in [Ranker.Experts].
type Query struct {
	ranker   *Ranker
	sentence network.Sentence
	words    []string
}

// Read prepares a ticket.
func (r *Ranker) Read(t ticket.Filed) Query {
	document := readTicket(t)
	r.lexicon.lookUp(&document)
	query := Query{ranker: r}
	query.sentence, query.words = r.lexicon.sentence(document, r.saved.Shape.N)
	return query
}

// Scores gives the log-odds that the ticket suits each chosen expert, or each expert if chosen is nil.
// They leave out how busy the expert is.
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
		scores, odds = append(scores, logMeanExp(odds[:count])), odds[count:]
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
