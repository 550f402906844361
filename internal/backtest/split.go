package backtest

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/firsthop/firsthop/ticket"
)

// The time split, as bench/protocol.py defines it.
const (
	blocks         = 4
	testedOneIn    = 5
	maxTestTickets = 4000
	minResolved    = testedOneIn * blocks
)

// ErrUntestable means that a history leaves nothing to test, or nothing to learn from first.
var ErrUntestable = errors.New("cannot back-test")

// fold is one training and the tickets tested on it.
type fold struct {
	// known makes the history to train on.
	known func() []ticket.Ticket
	// tested holds places in the whole history, in order.
	tested []int
}

func resolvedPlaces(history []ticket.Ticket) []int {
	var places []int
	for i := range history {
		if history[i].IsResolved() {
			places = append(places, i)
		}
	}
	return places
}

// newest starts a sorted history at the first of its newest count resolved tickets.
func newest(history []ticket.Ticket, count int) []ticket.Ticket {
	if resolved := resolvedPlaces(history); count > 0 && count < len(resolved) {
		return history[resolved[len(resolved)-count]:]
	}
	return history
}

// folds splits a sorted history.
func (p Plan) folds(history []ticket.Ticket) ([]fold, error) {
	resolved := resolvedPlaces(history)
	if len(resolved) < minResolved {
		return nil, fmt.Errorf("%w: too few resolved tickets (%d); it takes at least %d, and about 1,000 for figures to rely on",
			ErrUntestable, len(resolved), minResolved)
	}
	if p.Split == AtRandom {
		return []fold{randomTenth(history, resolved, p.Options.Seed)}, nil
	}
	size := min(len(resolved)/testedOneIn, maxTestTickets) / blocks
	var folds []fold
	for tested := range slices.Chunk(resolved[len(resolved)-size*cmp.Or(p.Blocks, blocks):], size) {
		folds = append(folds, fold{func() []ticket.Ticket { return before(history, tested[0]) }, tested})
	}
	if first := folds[0].tested[0]; len(resolvedPlaces(before(history, first))) == 0 {
		return nil, fmt.Errorf("%w: nothing had been resolved yet when the first test ticket, %s, was filed; use a longer history, or the random split",
			ErrUntestable, history[first].ID)
	}
	return folds, nil
}

// before is the history as it stood when the ticket at place was filed.
func before(history []ticket.Ticket, place int) []ticket.Ticket {
	known := make([]ticket.Ticket, place)
	for i := range known {
		known[i] = history[i].AsOf(history[place].Created)
	}
	return known
}

func randomTenth(history []ticket.Ticket, resolved []int, seed uint64) fold {
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(resolved), func(i, j int) { resolved[i], resolved[j] = resolved[j], resolved[i] })
	tested := resolved[:len(resolved)/10]
	slices.Sort(tested)
	known := func() []ticket.Ticket {
		rest, from := make([]ticket.Ticket, 0, len(history)), 0
		for _, place := range tested {
			rest, from = append(rest, history[from:place]...), place+1
		}
		return append(rest, history[from:]...)
	}
	return fold{known, tested}
}
