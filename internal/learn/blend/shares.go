package blend

import (
	"fmt"

	"github.com/firsthop/firsthop/ticket"
)

// shares counts who resolved, and who was given, the tickets that have a context in common.
type shares struct {
	context int
	reason  string
	// tickets names the tickets counted, for a reason's text.
	tickets func(q *query) string
	// halfLives are in tickets: the first in the context's own, the others in all.
	halfLives [spans]float32
	priors    [2][spans]float32
	scale     scale

	saved struct {
		Contexts index
		Rows     rows[tally] // the latest expert first
	}
}

const spans = 3

// tally holds an expert's counts as they stood at their last event.
type tally struct {
	expert    int32
	own, tick int32             // the context's clock, and the desk's
	counts    [2][spans]float32 // resolved, assigned
}

// age is by the clock of a span's half-life.
func (t *tally) age(span int, own, tick int32) int32 {
	if span == 0 {
		return own - t.own
	}
	return tick - t.tick
}

func newShares() []signal {
	say := func(format string, value func(*ticket.Filed) string) func(*query) string {
		return func(q *query) string { return fmt.Sprintf(format, value(&q.Ticket)) }
	}
	always := func(s string) func(*query) string { return func(*query) string { return s } }
	return []signal{
		&shares{
			context: anyContext, reason: "activity", tickets: always("all recent tickets"),
			halfLives: [spans]float32{30, 200, 1500}, priors: [2][spans]float32{{}, {0, 0.3, 0}}, scale: 0.001,
		},
		&shares{
			context: typeContext, reason: "type", tickets: say("recent tickets of type %q", func(t *ticket.Filed) string { return t.Type }),
			halfLives: [spans]float32{5, 400, 4000}, priors: [2][spans]float32{{}, {0.15, 0.15, 0.3}}, scale: 0.01,
		},
		&shares{
			context: familyContext, reason: "family", tickets: always("recent tickets of related types"),
			halfLives: [spans]float32{10, 400, 4000}, priors: [2][spans]float32{{}, {0.4, 0.7, 0.6}}, scale: 0.005,
		},
		&shares{
			context: reporterContext, reason: "reporter", tickets: say("recent tickets from %s", func(t *ticket.Filed) string { return t.Reporter }),
			halfLives: [spans]float32{3, 400, 8000}, priors: [2][spans]float32{{}, {0, 0.1, 0}}, scale: 0.02,
		},
		&shares{
			context: hourContext, reason: "time of day", tickets: always("recent tickets filed at this time of day"),
			halfLives: [spans]float32{30, 1000, 8000}, scale: 0.002,
		},
	}
}

func (s *shares) Columns() []column {
	var columns []column
	for stream, verb := range []string{"resolved", "was given"} {
		for span := range spans {
			column := column{Name: fmt.Sprintf("%s: %s, %g", s.reason, verb, s.halfLives[span]), Prior: s.priors[stream][span], Reason: s.reason}
			column.Say = func(q *query, value float32) string {
				return sayShare(verb, s.scale.share(value), "of "+s.tickets(q))
			}
			columns = append(columns, column)
		}
	}
	return append(columns, column{Name: s.reason + ": evidence"})
}

func (s *shares) Learn(e *event) {
	if e.Kind == ticket.WasNoted || e.contexts[s.context] == 0 {
		return
	}
	place, _ := s.saved.Contexts.add(e.contexts[s.context])
	row := s.saved.Rows.edit(place)
	at := 0
	for at < len(*row) && (*row)[at].expert != int32(e.Expert) {
		at++
	}
	if at == len(*row) {
		*row = append(*row, tally{expert: int32(e.Expert)})
	}
	own := (*row)[0].own
	if e.isNew {
		own++
	}
	t := (*row)[at]
	t.counts, t.own, t.tick = s.fade(&t, own, e.tick), own, e.tick
	for span := range spans {
		t.counts[int(truth(e.Kind == ticket.WasAssigned))][span]++
	}
	copy((*row)[1:at+1], (*row)[:at])
	(*row)[0] = t
}

func (s *shares) fade(t *tally, own, tick int32) (counts [2][spans]float32) {
	for span, halfLife := range s.halfLives {
		left := faded(t.age(span, own, tick), halfLife)
		for stream := range counts {
			if count := left * t.counts[stream][span]; count > 1e-9 {
				counts[stream][span] = count
			}
		}
	}
	return counts
}

func (s *shares) Score(q *query, columns [][]float32) {
	row := s.saved.Rows.at(s.saved.Contexts.find(q.contexts[s.context]))
	switch {
	case len(row) == 0:
	case s.context == reporterContext: // too many to be worth keeping
		s.divide(row, q.tick, columns)
	default:
		q.memo.fill(q.contexts[s.context], columns, func() { s.divide(row, q.tick, columns) })
	}
}

func (s *shares) divide(row []tally, tick int32, columns [][]float32) {
	var totals [2 * spans]float32
	for span, halfLife := range s.halfLives {
		resolved, given := columns[span], columns[spans+span]
		var allResolved, allGiven float32
		for i := range row {
			t := &row[i]
			left := faded(t.age(span, row[0].own, tick), halfLife)
			a, b := left*t.counts[0][span], left*t.counts[1][span]
			resolved[t.expert], given[t.expert] = a, b
			allResolved, allGiven = allResolved+a, allGiven+b
		}
		totals[span], totals[spans+span] = allResolved, allGiven
	}
	for c, total := range totals {
		const doubt = 0.5 // one ticket does not make a rule
		s.scale.apply(columns[c], total+doubt)
	}
	fill(columns[2*spans], magnitude(totals[spans-1]+totals[2*spans-1]))
}

func (s *shares) State() any { return &s.saved }

func (s *shares) Restore(limits limits) bool {
	s.saved.Contexts.restore()
	return leadWithin(s.saved.Rows.cells, limits.Experts)
}
