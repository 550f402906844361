// Package blend is the default ranker. Small signals follow the history event by event, each with
// its own kind of evidence, and a small network mixes their scores into probabilities. Training
// replays the history through the code that live learning runs. docs/blend.md has the method.
package blend

import (
	"cmp"
	"slices"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/parallel"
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

	signals    []Signal // the built-in ones first
	builtIn    int
	columns    []Column
	starts     []int // where each signal's columns start, and where the last one's end
	texts      []*classifier
	neighbours *neighbours
}

// fitted is what only training changes.
type fitted struct {
	New, Bounced mixer
	Calibration  calibration
}

type saved struct {
	Columns []string
	Ledger  *ledger
	Fitted  *fitted
	Signals []cbor.RawMessage
}

func newRanker(extra []Signal) *Ranker {
	r := &Ranker{ledger: ledger{numbers: map[string]int{}}, neighbours: &neighbours{}, texts: []*classifier{
		{name: "lasting text", prior: 0.4, group: gramTerms, hops: hopWeight, rate: 0.7, memory: 1, rehearsals: 2},
		{name: "current text", prior: 0.8, group: gramTerms, hops: 1, rate: 0.5, memory: 0.2, activity: 500},
	}}
	r.signals = append([]Signal{r.texts[0], r.texts[1], &network{}, r.neighbours, &profiles{}}, newShares()...)
	r.signals = append(r.signals, &people{}, &mentions{}, &route{}, situation{})
	r.builtIn, r.signals = len(r.signals), append(r.signals, extra...)
	for _, signal := range r.signals {
		r.starts = append(r.starts, len(r.columns))
		r.columns = append(r.columns, signal.Columns()...)
	}
	r.starts = append(r.starts, len(r.columns))
	r.columns = append(r.columns, priorColumns...)
	return r
}

// Learn implements [learn.Learner]. A ticket without an id is known by what was filed.
func (r *Ranker) Learn(t ticket.Ticket) {
	d := parseWhole(&t)
	filed := t.AsFiled()
	r.changing.Lock()
	defer r.changing.Unlock()
	r.inUse.Lock()
	defer r.inUse.Unlock()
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
	return parse(&filed, t.Resolution)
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

// MarshalBinary implements [learn.Ranker].
func (r *Ranker) MarshalBinary() ([]byte, error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	s := saved{Columns: r.columnNames(), Ledger: &r.ledger, Fitted: &r.fitted, Signals: make([]cbor.RawMessage, len(r.signals))}
	for i, signal := range r.signals {
		var err error
		if s.Signals[i], err = state.Marshal(signal.State()); err != nil {
			return nil, err
		}
	}
	return state.Marshal(s)
}

func (r *Ranker) columnNames() []string {
	names := make([]string, len(r.columns))
	for i, column := range r.columns {
		names[i] = column.Name
	}
	return names
}

// Load reads what MarshalBinary wrote.
func Load(data []byte) (learn.Ranker, error) {
	r, err := LoadWith(data)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// LoadWith reads a ranker that [TrainWith] made, into new signals of the same kinds.
func LoadWith(data []byte, extra ...Signal) (*Ranker, error) {
	r := newRanker(extra)
	s := saved{Ledger: &r.ledger, Fitted: &r.fitted}
	if err := state.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	if !slices.Equal(s.Columns, r.columnNames()) || len(s.Signals) != len(r.signals) {
		return nil, state.ErrInconsistent
	}
	limits := Limits{Experts: len(r.ledger.Experts), Terms: len(r.ledger.Vocabulary.Tickets)}
	sound := make([]bool, 1+len(r.signals))
	parallel.For(len(sound), func(i int) {
		if i == 0 {
			sound[i] = r.ledger.restore(limits) && r.fitted.New.restore(len(r.columns)) && r.fitted.Bounced.restore(len(r.columns)) &&
				r.fitted.Calibration.sound()
			return
		}
		signal := r.signals[i-1]
		sound[i] = state.Unmarshal(s.Signals[i-1], signal.State()) == nil && signal.Restore(limits)
	})
	if slices.Contains(sound, false) {
		return nil, state.ErrInconsistent
	}
	return r, nil
}
