package blend

import (
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/ticket"
)

// ledger turns tickets into events and queries. It knows the experts, the terms, and what has
// been learned already.
type ledger struct {
	Experts    []learn.Expert
	Vocabulary vocabulary
	Lessons    lessons
	// Facts holds a hash of each ticket, hop, note and resolution that was learned.
	Facts  index
	Tick   int32
	Latest time.Time
	// SelfStarters counts the experts whose first ticket was one that they had reported.
	SelfStarters int
	// Newcomers and Resolutions are fading counts: of first resolutions, and of all.
	Newcomers, Resolutions float32

	names   []string
	numbers map[string]int
	// factsReady lets a loaded model rank new tickets without indexing a whole history's facts.
	factsReady sync.Once
}

func (l *ledger) facts() *index {
	l.factsReady.Do(l.Facts.restore)
	return &l.Facts
}

// fact is something that happened to a ticket.
type fact struct {
	kind ticket.EventKind
	hop  int // the length of the route, for the resolution
}

// keyOf tells tickets apart: by id or, without one, by all that was filed.
func keyOf(t *ticket.Filed) uint64 {
	if t.ID != "" {
		return text.Hash(0, t.ID)
	}
	key := uint64(t.Created.UnixMicro())
	for _, part := range []string{t.Title, t.Description, t.Type, t.Reporter} {
		key = join(key, text.Hash(0, part))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
		key = join(key, text.Hash(text.Hash(0, name), t.Fields[name]))
	}
	return key
}

// factsOf yields all that has happened to a ticket, each with its hash.
func factsOf(key uint64, t *ticket.Ticket) iter.Seq2[fact, uint64] {
	return func(yield func(fact, uint64) bool) {
		tell := func(f fact, place int, value string) bool {
			return value == "" || yield(f, join(key, text.Hash(uint64(place)<<8|uint64(f.kind), value)))
		}
		route := t.Route[:min(len(t.Route), maxHops)]
		for i, hop := range route {
			if hop.Expert != "" && (!tell(fact{ticket.WasAssigned, i}, i, hop.Expert) || !tell(fact{ticket.WasNoted, i}, i, hop.Note)) {
				return
			}
		}
		if t.IsResolved() {
			tell(fact{ticket.WasResolved, len(route)}, 0, t.Resolver)
		}
	}
}

func (l *ledger) hasNews(key uint64, t *ticket.Ticket) bool {
	for _, hash := range factsOf(key, t) {
		if l.facts().find(hash) < 0 {
			return true
		}
	}
	return false
}

// record returns what is new about a ticket. It will not be new again.
func (l *ledger) record(key uint64, t *ticket.Ticket) []fact {
	var facts []fact
	for f, hash := range factsOf(key, t) {
		if _, isNew := l.facts().add(hash); isNew {
			facts = append(facts, f)
		}
	}
	return facts
}

// events learns what is new about a ticket, and returns it for the signals to learn.
func (l *ledger) events(key uint64, t *ticket.Ticket, d *document) []*event {
	facts := l.record(key, t)
	if len(facts) == 0 {
		return nil
	}
	_, isNew := l.facts().add(key)
	if isNew {
		l.Tick++
		l.Vocabulary.count(d)
	}
	vector := l.Vocabulary.weigh(d, l.Tick, nil)
	events := make([]*event, len(facts))
	for i, f := range facts {
		e := &event{Kind: f.kind, Ticket: t.AsFiled(), key: key, isNew: isNew && i == 0, route: l.route(t.Route[:f.hop])}
		switch f.kind {
		case ticket.WasResolved:
			e.Expert, e.At, e.Text = l.enrol(t.Resolver, t), t.ResolvedAt(), t.Resolution
			e.words = l.Vocabulary.meet(d.notes[len(d.notes)-1])
			e.rehearsals = l.Lessons.add(lesson{int32(e.Expert), vector.entries})
			l.credit(e)
		case ticket.WasNoted:
			e.Expert, e.Text = l.enrol(t.Route[f.hop].Expert, t), t.Route[f.hop].Note
			e.words = l.Vocabulary.meet(d.notes[f.hop])
		default:
			e.Expert, e.At = l.enrol(t.Route[f.hop].Expert, t), t.Route[f.hop].At
		}
		if !e.At.IsZero() {
			l.Latest = e.At.UTC()
		}
		e.Name, e.reading = l.names[e.Expert], l.reading(vector, d, t.Reporter)
		events[i] = e
	}
	return events
}

func (l *ledger) enrol(name string, t *ticket.Ticket) int {
	if number, known := l.numbers[name]; known {
		return number
	}
	if name == t.Reporter {
		l.SelfStarters++
	}
	l.numbers[name] = len(l.names)
	l.names, l.Experts = append(l.names, name), append(l.Experts, learn.Expert{Name: name})
	return len(l.names) - 1
}

func (l *ledger) credit(e *event) {
	const kept = 0.998
	expert := &l.Experts[e.Expert]
	l.Newcomers, l.Resolutions = kept*l.Newcomers+truth(expert.Tickets == 0), kept*l.Resolutions+1
	expert.Tickets++
	if e.At.After(expert.LastResolved) {
		expert.LastResolved = e.At.UTC()
	}
}

func (l *ledger) query(key uint64, t *ticket.Filed, d *document, buffer []entry) *query {
	q := &query{
		Ticket: *t, names: l.names, key: key, isKnown: len(t.Route) > 0 && l.facts().find(key) >= 0, latest: l.Latest,
		hasWords:     len(d.groups[wordTerms]) > 0,
		reading:      l.reading(l.Vocabulary.weigh(d, l.Tick, buffer), d, t.Reporter),
		route:        l.route(t.Route[:min(len(t.Route), maxHops)]),
		newcomerRate: (l.Newcomers + 0.5) / (l.Resolutions + 2),
	}
	for i := range q.route {
		if t.Route[i].Note == "" {
			continue
		}
		for _, word := range l.Vocabulary.known(d.notes[i]) {
			q.noteWords = append(q.noteWords, entry{word, 1})
		}
	}
	// A customer must not be offered their own ticket: only where reporters do become experts is an unknown one a candidate.
	if q.reporter < 0 && t.Reporter != "" && l.SelfStarters >= max(3, len(l.names)/50) {
		q.reporter = q.stranger()
	}
	return q
}

func (l *ledger) reading(v vector, d *document, reporter string) reading {
	return reading{vector: v, contexts: d.contexts, tick: l.Tick, experts: len(l.names), reporter: l.number(reporter)}
}

func (l *ledger) route(hops []ticket.Hop) []int32 {
	route := make([]int32, len(hops))
	for i, hop := range hops {
		route[i] = int32(l.number(hop.Expert))
	}
	return route
}

func (l *ledger) number(name string) int {
	if number, known := l.numbers[name]; known {
		return number
	}
	return -1
}

func (l *ledger) restore(limits limits) bool {
	l.Vocabulary.Terms.restore()
	for i, expert := range l.Experts {
		l.names, l.numbers[expert.Name] = append(l.names, expert.Name), i
	}
	return l.Lessons.sound(limits) &&
		len(l.Experts) > 0 && len(l.numbers) == len(l.Experts) && l.Tick > 0 && l.Newcomers >= 0 && l.Newcomers <= l.Resolutions &&
		len(l.Vocabulary.Tickets) == len(l.Vocabulary.Terms.Hashes)
}
