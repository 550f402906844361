package cnn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/cnn/network"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/internal/learn/vectors"
)

// keptResolutions is how many of each expert's newest resolutions STAR matches against.
const keptResolutions = 24

// saved is the stored state.
type saved struct {
	Shape      network.Shape
	Vocabulary []string
	Space      []byte
	Words      state.Array[float32] // vocabulary x d
	Weights    state.Array[float32]
	Experts    []learn.Expert
	// Sides holds what each expert is matched by, as word ids: a profile, or for STAR some resolutions.
	Sides [][]state.Array[int32]
	Prior state.Array[float32] // added to each expert's log-odds
}

// graduate keeps what ranking needs.
func (c *course) graduate(table, weights []float32, words lexicon, experts []learn.Expert) (*Ranker, error) {
	s := saved{
		Shape: c.Shape, Vocabulary: words.words, Words: table, Weights: weights, Experts: experts,
		Sides: make([][]state.Array[int32], len(experts)), Prior: c.activity.prior(len(c.examples) - 1),
	}
	for expert, ids := range c.profiles {
		for _, id := range ids {
			experts[expert].Words = append(experts[expert].Words, words.words[id])
		}
		if c.variant != STAR || len(c.resolved[expert]) == 0 {
			s.Sides[expert] = append(s.Sides[expert], ids)
			continue
		}
		for _, i := range c.resolved[expert][max(0, len(c.resolved[expert])-keptResolutions):] {
			s.Sides[expert] = append(s.Sides[expert], c.examples[i].words)
		}
	}
	if !state.Finite(s.Weights, s.Words) {
		return nil, errors.New("training diverged; lower the parameter rate")
	}
	var err error
	if s.Space, err = words.space.MarshalBinary(); err != nil {
		return nil, err
	}
	return newRanker(s)
}

// MarshalBinary implements [learn.Ranker].
func (r *Ranker) MarshalBinary() ([]byte, error) { return state.Marshal(r.saved) }

// Load is [Open] for the table of rankers.
func Load(data []byte) (learn.Ranker, error) {
	ranker, err := Open(data)
	if err != nil {
		return nil, err
	}
	return ranker, nil
}

// Open reads what MarshalBinary wrote.
func Open(data []byte) (*Ranker, error) {
	var s saved
	if err := state.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	if len(s.Experts) == 0 || len(s.Sides) != len(s.Experts) || len(s.Prior) != len(s.Experts) ||
		len(s.Words) != len(s.Vocabulary)*s.Shape.D || !state.Finite(s.Words, s.Weights, s.Prior) {
		return nil, state.ErrInconsistent
	}
	outside := func(id int32) bool { return id < 0 || int(id) >= len(s.Vocabulary) }
	unfit := func(ids state.Array[int32]) bool { return len(ids) > s.Shape.M || slices.ContainsFunc(ids, outside) }
	for _, sides := range s.Sides {
		if len(sides) == 0 || slices.ContainsFunc(sides, unfit) {
			return nil, state.ErrInconsistent
		}
	}
	return newRanker(s)
}

func newRanker(s saved) (*Ranker, error) {
	net, err := network.Restore(s.Shape, s.Words, s.Weights)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", state.ErrInconsistent, err)
	}
	r := &Ranker{saved: s, lexicon: newLexicon(s.Vocabulary), starts: []int{0}, places: map[string]int{}}
	if r.lexicon.space, err = vectors.Load(s.Space); err != nil {
		return nil, err
	}
	if !r.lexicon.space.Fits(len(s.Vocabulary), s.Shape.D) {
		return nil, state.ErrInconsistent
	}
	var sentences []network.Sentence
	for expert, sides := range s.Sides {
		r.places[s.Experts[expert].Name] = expert
		for _, ids := range sides {
			sentences = append(sentences, network.Sentence{IDs: ids})
		}
		r.starts = append(r.starts, len(sentences))
	}
	r.scorer = net.NewScorer(sentences)
	return r, nil
}
