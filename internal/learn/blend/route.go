package blend

import (
	"github.com/firsthop/firsthop/ticket"
)

const (
	handoverWidth       = 64
	handoverScale scale = 0.01
	triedReason         = "tried"
)

// route reads a bounced ticket's way so far: who has had it, and where tickets go from there.
type route struct {
	saved struct {
		// By the expert who passed tickets on: who resolved them, and who got them next.
		Resolvers, Next rows[entry]
	}
}

func (r *route) Columns() []column {
	after := func(verb string) func(*query, float32) string {
		return func(q *query, value float32) string {
			return sayShare(verb, handoverScale.share(value), "of the tickets that "+q.Ticket.Route[len(q.route)-1].Expert+" passed on")
		}
	}
	return []column{
		{Name: "route: tried", Prior: -1.5, Reason: triedReason, Say: saying("has had this ticket and passed it on")},
		{Name: "route: tried last", Prior: -1.5, Reason: triedReason},
		{Name: "route: resolves after", Prior: 0.5, Reason: "handover", Say: after("resolved")},
		{Name: "route: comes after", Prior: 0.2, Reason: "handover", Say: after("was given")},
		{Name: "route: length"},
		{Name: "route: learned"},
	}
}

func (r *route) Learn(e *event) {
	for _, from := range e.senders() {
		switch {
		case from < 0:
		case e.Kind == ticket.WasAssigned:
			handOver(r.saved.Next.edit(from), int32(e.Expert))
		case e.Kind == ticket.WasResolved:
			handOver(r.saved.Resolvers.edit(from), int32(e.Expert))
		}
	}
}

// senders lists those who passed the ticket on: for a hop the last, and for a resolution all.
func (e *event) senders() []int32 {
	before := e.route
	for len(before) > 0 && int(before[len(before)-1]) == e.Expert {
		if e.Kind != ticket.WasResolved {
			return nil
		}
		before = before[:len(before)-1]
	}
	if e.Kind == ticket.WasResolved {
		return before
	}
	return before[max(0, len(before)-1):]
}

// handOver counts one ticket, and fades the earlier ones.
func handOver(row *[]entry, to int32) {
	const memory = 0.99
	found, weakest := false, 0
	for i := range *row {
		cell := &(*row)[i]
		cell.weight = max(memory*cell.weight, 1e-9)
		if cell.id == to {
			cell.weight, found = cell.weight+1, true
		}
		if cell.weight < (*row)[weakest].weight {
			weakest = i
		}
	}
	switch fresh := (entry{to, 1}); {
	case found:
	case len(*row) < handoverWidth:
		*row = append(*row, fresh)
	default:
		(*row)[weakest] = fresh
	}
}

func (r *route) Score(q *query, columns [][]float32) {
	if len(q.route) == 0 {
		return
	}
	for i, table := range []*rows[entry]{&r.saved.Resolvers, &r.saved.Next} {
		total := float32(1)
		for _, cell := range table.at(q.route[len(q.route)-1]) {
			columns[2+i][cell.id] = cell.weight
			total += cell.weight
		}
		handoverScale.apply(columns[2+i], total)
	}
	for i, expert := range q.route {
		if q.reporter == q.stranger() && q.Ticket.Route[i].Expert == q.Ticket.Reporter {
			expert = int32(q.stranger())
		}
		if expert >= 0 {
			columns[0][expert], columns[1][expert] = 1, truth(i == len(q.route)-1)
		}
	}
	fill(columns[4], 1-1/float32(len(q.route)))
	fill(columns[5], truth(q.isKnown))
}

func (r *route) State() any { return &r.saved }

func (r *route) Restore(limits limits) bool {
	return leadWithin(r.saved.Resolvers.cells, limits.Experts) && leadWithin(r.saved.Next.cells, limits.Experts)
}
