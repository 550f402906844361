// Package firsthop learns from a help desk's history who resolves what, and ranks the experts
// for a new ticket. [Train] or [Load] gives a [Model]; [Model.Rank] gives the experts in order.
package firsthop

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/ticket"
)

type (
	// Options steer [Train]. The zero value gives the defaults.
	Options = learn.Options
	// Request says how much of a ranking is wanted. The zero value lists everyone, without reasons.
	Request = learn.Request
	// Ranking is the answer for one ticket.
	Ranking = learn.Ranking
	// Candidate is one expert's place in a ranking.
	Candidate = learn.Candidate
	// Reasons says why an expert scored as they did.
	Reasons = learn.Reasons
	// Signal is one piece of evidence in [Reasons].
	Signal = learn.Signal
	// Similar is a past ticket in [Reasons].
	Similar = learn.Similar
	// Attention is a pair of matched words in [Reasons].
	Attention = learn.Attention
	// Expert is what a model knows of one person or group.
	Expert = learn.Expert
)

var (
	// ErrOption marks a mistake in [Options].
	ErrOption = learn.ErrOption
	// ErrNoResolved means that a history has nothing to learn from.
	ErrNoResolved = errors.New("no resolved ticket to learn from")
)

// Model is a trained ranker. Its methods are safe to call concurrently.
type Model struct {
	name   string
	ranker learn.Ranker
}

// Train learns from a history, given in any order. Open tickets are welcome.
// The same history and options give the same model on one machine, whatever the number of cores.
func Train(ctx context.Context, history []ticket.Ticket, options Options) (*Model, error) {
	kind, err := rankers.Find(options.Ranker)
	if err != nil {
		return nil, err
	}
	options.Ranker = kind.Name
	if options.Vectors != "" && !kind.UsesVectors {
		return nil, fmt.Errorf("%w: ranker %s uses no word vectors", ErrOption, kind.Name)
	}
	if !slices.ContainsFunc(history, func(t ticket.Ticket) bool { return t.IsResolved() }) {
		return nil, fmt.Errorf("%w: none of the %d tickets is closed with a resolver", ErrNoResolved, len(history))
	}
	ranker, err := kind.Train(ctx, ticket.Sorted(history), options)
	if err != nil {
		return nil, err
	}
	return &Model{kind.Name, ranker}, nil
}

// Ranker names the model's method.
func (m *Model) Ranker() string { return m.name }

// Rank puts the experts in order for a ticket.
func (m *Model) Rank(t ticket.Filed, request Request) Ranking {
	ranking := m.ranker.Rank(t, request)
	// A file from elsewhere may hold weights that overflow, which no check at loading can rule out.
	if math.IsNaN(ranking.Newcomer) || slices.ContainsFunc(ranking.Experts, func(c Candidate) bool { return math.IsNaN(c.Probability) }) {
		ranking.Newcomer, ranking.Unfamiliar = 0, true
		for i := range ranking.Experts {
			ranking.Experts[i] = Candidate{Expert: ranking.Experts[i].Expert}
		}
	}
	return ranking
}

// Experts lists everyone whom the model can name, the busiest first.
func (m *Model) Experts() []Expert { return m.ranker.Experts() }

// CanLearn reports whether [Model.Learn] works with the model's ranker.
func (m *Model) CanLearn() bool {
	_, ok := m.ranker.(learn.Learner)
	return ok
}

// Learn takes a ticket as it stands after a hop or its resolution, and the next ranking reflects it.
// Tickets are told apart by their ids, and learning the same state twice changes nothing.
// A ranker that must be retrained instead gives [errors.ErrUnsupported].
func (m *Model) Learn(t ticket.Ticket) error {
	learner, ok := m.ranker.(learn.Learner)
	if !ok {
		return fmt.Errorf("ranker %s learns only by retraining: %w", m.name, errors.ErrUnsupported)
	}
	learner.Learn(t)
	return nil
}

// Threshold is the lowest probability at which the model's first choices reached the precision,
// on past tickets that it had not yet learned. Give it to [Ranking.Safe].
// A ranker that does not measure this gives [errors.ErrUnsupported].
func (m *Model) Threshold(precision float64) (float64, error) {
	calibrated, ok := m.ranker.(learn.Calibrated)
	if !ok {
		return 0, fmt.Errorf("ranker %s does not measure its precision: %w", m.name, errors.ErrUnsupported)
	}
	if !(precision > 0 && precision <= 1) {
		return 0, fmt.Errorf("%w: precision must be above 0 and at most 1, not %g", ErrOption, precision)
	}
	return calibrated.Threshold(precision), nil
}

// SafeShare is the share of those past tickets that cleared [Model.Threshold] for the precision.
func (m *Model) SafeShare(precision float64) (float64, error) {
	threshold, err := m.Threshold(precision)
	if err != nil {
		return 0, err
	}
	return m.ranker.(learn.Calibrated).Share(threshold), nil
}
