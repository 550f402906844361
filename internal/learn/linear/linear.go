// Package linear holds the paper's two linear baselines on TF-IDF features:
// logistic regression and a support vector machine, each one expert against the rest.
package linear

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/ticket"
)

type saved struct {
	Experts    []learn.Expert
	Vocabulary *vocabulary
	Weights    weights
}

type ranker struct {
	saved
	logOdds func(score float32) float32
}

// TrainLR fits logistic regression.
func TrainLR(ctx context.Context, history []ticket.Ticket, options learn.Options) (learn.Ranker, error) {
	return train(ctx, history, options, logistic)
}

// TrainSVM fits a support vector machine.
func TrainSVM(ctx context.Context, history []ticket.Ticket, options learn.Options) (learn.Ranker, error) {
	return train(ctx, history, options, squaredHinge)
}

// LoadLR reads a ranker of [TrainLR].
func LoadLR(data []byte) (learn.Ranker, error) { return load(data, logistic) }

// LoadSVM reads a ranker of [TrainSVM].
func LoadSVM(data []byte) (learn.Ranker, error) { return load(data, squaredHinge) }

func train(ctx context.Context, history []ticket.Ticket, options learn.Options, l loss) (learn.Ranker, error) {
	err := options.SetParams(map[string]learn.Param{
		"c":      {Float: &l.cost, Min: 1e-3, Max: 1e4},
		"epochs": {Int: &l.epochs, Min: 1, Max: 1000},
	})
	if err != nil {
		return nil, err
	}
	resolved := ticket.Resolutions(history)
	experts, place := learn.Resolvers(resolved)
	rand.New(rand.NewPCG(options.Seed, 1)).Shuffle(len(resolved), func(i, j int) { resolved[i], resolved[j] = resolved[j], resolved[i] })
	terms, rows, err := vectorise(ctx, resolved)
	if err != nil {
		return nil, err
	}
	p := problem{loss: l, rows: rows, experts: experts, features: len(terms.Buckets), seed: options.Seed}
	for _, t := range resolved {
		p.resolvers = append(p.resolvers, place[t.Resolver])
	}
	solution, err := p.solve(ctx, options.Progress)
	if err != nil {
		return nil, err
	}
	return &ranker{saved{experts, terms, solution}, l.logOdds}, nil
}

func load(data []byte, l loss) (learn.Ranker, error) {
	var s saved
	if err := state.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	if !s.consistent() {
		return nil, state.ErrInconsistent
	}
	s.Vocabulary.index()
	return &ranker{s, l.logOdds}, nil
}

func (s *saved) consistent() bool {
	v, w := s.Vocabulary, s.Weights
	return v != nil && len(v.Rarity) == len(v.Buckets) && len(s.Experts) > 0 && len(w.Biases) == len(s.Experts) &&
		len(w.Starts) == len(v.Buckets)+1 && slices.IsSorted(w.Starts) &&
		int(w.Starts[len(v.Buckets)]) == len(w.Values) && len(w.Experts) == len(w.Values) &&
		(len(w.Experts) == 0 || int(slices.Max(w.Experts)) < len(s.Experts))
}

func (r *ranker) Rank(t ticket.Filed, request learn.Request) learn.Ranking {
	terms, scores := r.Vocabulary.weigh(countTerms(t)), slices.Clone(r.Weights.Biases)
	for at, feature := range terms.features {
		experts, values := r.Weights.of(feature)
		for i, expert := range experts {
			scores[expert] += terms.values[at] * values[i]
		}
	}
	for i, score := range scores {
		scores[i] = r.logOdds(score)
	}
	ranking := learn.Softmax(r.saved.Experts, scores, t.Route, request.Top)
	ranking.Unfamiliar = len(terms.features) == 0
	if request.Explain {
		words := r.wordsOf(t, terms)
		for place, expert := range learn.Best(scores, request.Top) {
			ranking.Experts[place].Reasons = r.explain(words, uint32(expert))
		}
	}
	return ranking
}

func (w *weights) of(feature uint32) (experts []uint32, values []float32) {
	from, to := w.Starts[feature], w.Starts[feature+1]
	return w.Experts[from:to], w.Values[from:to]
}

func (r *ranker) Experts() []learn.Expert { return slices.Clone(r.saved.Experts) }

func (r *ranker) MarshalBinary() ([]byte, error) { return state.Marshal(r.saved) }
