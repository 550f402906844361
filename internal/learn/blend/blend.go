// Package blend is the default ranker. Small signals follow the history event by event, each with
// its own kind of evidence, and a small network mixes their scores into probabilities. Training
// replays the history through the code that live learning runs. docs/blend.md has the method.
package blend

import (
	"cmp"
	"slices"
	"sync"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/ticket"
)

// Ranker is a [learn.Ranker], a [learn.Learner] and a [learn.Calibrated].
type Ranker struct {
	// A change holds both locks, a ranking reads under inUse, and a save under changing.
	// So a long save delays learning, and never a ranking.
	changing sync.Mutex
	inUse    sync.RWMutex

	ledger ledger
	fitted fitted

	signals    []signal
	columns    []column
	starts     []int // where each signal's columns start, and where the last one's end
	reasons    []reason
	texts      []*classifier
	neighbours *neighbours
	memo       memo
}

// fitted is what only training changes.
type fitted struct {
	New, Bounced panel
	Bounces      int // that Bounced learned from
	Calibration  calibration
	Highest      state.InPlace[float32] // of each capped column in the examples
}

func newRanker() *Ranker {
	lasting := &classifier{name: "lasting text", prior: 0.4, sumPrior: 1.6, hops: hopWeight, rate: 0.7, memory: 1, rehearses: true}
	current := &classifier{name: "current text", prior: 0.8, sumPrior: 1.6, hops: 1, rate: 0.5, memory: 0.2, activity: 500, brief: true}
	passedOn := &classifier{name: "passed-on text", hops: 0.5, rate: 0.5, memory: 1, brief: true, bounced: true}
	r := &Ranker{ledger: ledger{numbers: map[string]int{}}, neighbours: &neighbours{numbers: map[uint64]int32{}}, texts: []*classifier{lasting, current}}
	// The slowest come first, so that the cores finish together.
	r.signals = slices.Concat(
		[]signal{lasting, &network{}, r.neighbours, current, &profiles{}, passedOn},
		newShares(),
		[]signal{&people{}, &mentions{}, &route{}, situation{}},
	)
	r.arrange()
	return r
}

// arrange puts the signals' columns side by side.
func (r *Ranker) arrange() {
	r.starts, r.columns = nil, nil
	for _, signal := range r.signals {
		r.starts = append(r.starts, len(r.columns))
		r.columns = append(r.columns, signal.Columns()...)
	}
	r.starts = append(r.starts, len(r.columns))
	r.columns = append(r.columns, priorColumns...)
	r.reasons = reasonsOf(r.columns)
}

// Learn implements [learn.Learner]. A ticket without an id is known by what was filed.
func (r *Ranker) Learn(t ticket.Ticket) {
	d := parseWhole(&t)
	filed := t.AsFiled()
	r.changing.Lock()
	defer r.changing.Unlock()
	r.inUse.Lock()
	defer r.inUse.Unlock()
	clear(r.memo[:])
	for _, e := range r.ledger.events(keyOf(&filed), &t, d) {
		for _, signal := range r.signals {
			signal.Learn(e)
		}
		if e.Kind == ticket.WasResolved {
			extendProfile(&r.ledger.Experts[e.Expert], &t)
		}
	}
}

func parseWhole(t *ticket.Ticket) *document {
	filed := t.AsFiled()
	filed.Route = t.Route
	return new(document).parse(&filed, t.Resolution)
}

// Experts implements [learn.Ranker]. It includes those who have only been assigned so far.
func (r *Ranker) Experts() []learn.Expert {
	r.inUse.RLock()
	defer r.inUse.RUnlock()
	experts := slices.Clone(r.ledger.Experts)
	for i := range experts {
		experts[i].Words = slices.Clone(experts[i].Words)
	}
	slices.SortStableFunc(experts, func(a, b learn.Expert) int { return cmp.Compare(b.Tickets, a.Tickets) })
	return experts
}
