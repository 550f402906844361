package blend

import (
	"fmt"
	"time"

	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/ticket"
)

// people knows each expert's standing: how long they have been here, and when they were last seen.
type people struct {
	saved struct{ Records state.InPlace[record] }
}

type record struct {
	// The ticks of their first event, and their last resolution, hop and report; zero for never.
	first, resolvedAt, assignedAt, reportedAt int32
	hour                                      int32 // since 1970, of their last hop or resolution
	resolved, assigned                        float32
	// Fading counts of the resolved tickets that they had: those that they resolved, and all.
	kept, had float32
	// The same for the resolved tickets that they reported.
	keptOwn, reported float32
}

func (p *people) Columns() []column {
	ago := func(what string) func(*query, float32) string {
		return func(_ *query, value float32) string {
			if tickets := exp(10*(1-value)) - 1; tickets >= 1.5 {
				return fmt.Sprintf("last %s %.0f tickets ago", what, tickets)
			}
			return "has just " + what
		}
	}
	return []column{
		{Name: "last resolved", Prior: 0.2, Reason: "presence", Say: ago("resolved one")},
		{Name: "last assigned", Reason: "presence", Say: ago("received one")},
		{Name: "last reported", Reason: "presence", Say: ago("reported one")},
		{Name: "last seen, in hours", Reason: "presence"},
		{Name: "first seen", Reason: "record"},
		{Name: "resolved", Reason: "record", Say: func(_ *query, value float32) string {
			return fmt.Sprintf("has resolved %.0f in all", exp(8*value)-1)
		}},
		{Name: "assigned", Reason: "record"},
		{Name: "keeps", Prior: 0.5, Reason: "keeps", Say: func(_ *query, value float32) string {
			return sayShare("resolves about", value, "of the tickets that they are given")
		}},
		{Name: "is the reporter", Prior: 1.7, Reason: "own ticket", Say: saying("reported this ticket")},
		{Name: "resolves their own", Prior: 0.3, Reason: "own ticket"},
	}
}

func (p *people) Learn(e *event) {
	const memory = 0.98
	records := extended(p.saved.Records, e.experts)
	p.saved.Records = records
	r := &records[e.Expert]
	if r.first == 0 {
		r.first = e.tick
	}
	if !e.At.IsZero() {
		r.hour = hourOf(e.At)
	}
	if e.isNew && e.reporter >= 0 {
		records[e.reporter].reportedAt = e.tick
	}
	if e.Kind == ticket.WasAssigned {
		r.assignedAt, r.assigned = e.tick, r.assigned+1
	}
	if e.Kind != ticket.WasResolved {
		return
	}
	r.resolvedAt, r.resolved = e.tick, r.resolved+1
	r.kept, r.had = memory*r.kept+1, memory*r.had+1
	for _, other := range e.route {
		if other >= 0 && int(other) != e.Expert {
			records[other].kept, records[other].had = memory*records[other].kept, memory*records[other].had+1
		}
	}
	if e.reporter >= 0 {
		own := &records[e.reporter]
		own.keptOwn, own.reported = memory*own.keptOwn+truth(e.reporter == e.Expert), memory*own.reported+1
	}
}

func hourOf(t time.Time) int32 { return int32(t.Unix() / 3600) }

func (p *people) Score(q *query, columns [][]float32) {
	const key = 0 // which no context has
	q.memo.fill(key, columns[:8], func() { p.standings(q, columns) })
	if q.reporter >= 0 {
		columns[8][q.reporter] = 1
	}
	if q.reporter >= 0 && q.reporter < len(p.saved.Records) {
		r := &p.saved.Records[q.reporter]
		columns[9][q.reporter] = (r.keptOwn + 0.3) / (r.reported + 1)
	}
}

func (p *people) standings(q *query, columns [][]float32) {
	recency := func(then, now int32) float32 {
		if then == 0 {
			return 0
		}
		return max(0, 1-roughLog(1+float32(max(0, now-then)))/10)
	}
	now := hourOf(q.latest)
	for i := range p.saved.Records {
		r := &p.saved.Records[i]
		for c, value := range [...]float32{
			recency(r.resolvedAt, q.tick), recency(r.assignedAt, q.tick), recency(r.reportedAt, q.tick), recency(r.hour, now),
			recency(r.first, q.tick), roughLog(1+r.resolved) / 8, roughLog(1+r.assigned) / 8, (r.kept + 0.5) / (r.had + 1),
		} {
			columns[c][i] = value
		}
	}
}

func (p *people) State() any { return &p.saved }

func (p *people) Restore(limits limits) bool { return len(p.saved.Records) == limits.Experts }
