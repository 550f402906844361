package tracker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// Record is a ticket before it is settled who its experts are.
type Record struct {
	// Ticket has no resolver yet, and a route only if the table spells it out.
	ticket.Ticket
	Trail
	// Alias is a second id, by which a history file may know the ticket.
	Alias string
	// Updated and Sequence order the records of one ticket.
	Updated  time.Time
	Sequence int
	// Person and Group hold the ticket now.
	Person, Group string
	ResolvedBy    string
}

// Holder is the expert of a kind who has the ticket now.
func (r *Record) Holder(kind Kind) string {
	if kind == Group {
		return r.Group
	}
	return r.Person
}

// Finish gives the ticket, with experts of one kind.
func (r *Record) Finish(kind Kind) ticket.Ticket {
	t := r.Ticket
	t.Status, t.Route = cmp.Or(t.Status, ticket.Open), slices.Clone(t.Route)
	if len(t.Route) == 0 {
		t.Route = appendHop(r.changedHands(kind), r.Holder(kind), time.Time{})
	}
	if len(t.Route) > 0 {
		t.Resolver = t.Route[len(t.Route)-1].Expert
	}
	// A caller who says that all is well again is on record as the resolver, but is no expert.
	if kind == Person && r.ResolvedBy != "" && (r.ResolvedBy != t.Reporter || t.Resolver == "") {
		t.Resolver = r.ResolvedBy
	}
	if t.Status != ticket.Closed {
		t.Resolver, t.Resolution = "", ""
	}
	if t.Status == ticket.Open {
		t.Resolved = time.Time{}
	}
	r.placeNotes(&t, kind)
	return t
}

// changedHands is the route that the recorded assignments give.
func (r *Record) changedHands(kind Kind) (route []ticket.Hop) {
	if !slices.ContainsFunc(r.Changes, func(c Change) bool { return c.At.IsZero() }) {
		slices.SortStableFunc(r.Changes, func(a, b Change) int { return a.At.Compare(b.At) })
	}
	first := true
	for _, change := range r.Changes {
		if change.Kind != kind {
			continue
		}
		if first { // an assignee set at filing shows only as the first change's old value
			route, first = appendHop(route, change.From, r.Created), false
		}
		route = appendHop(route, change.To, change.At)
	}
	return route
}

func appendHop(route []ticket.Hop, expert string, at time.Time) []ticket.Hop {
	if expert == "" || len(route) > 0 && route[len(route)-1].Expert == expert {
		return route
	}
	return append(route, ticket.Hop{Expert: expert, At: at})
}

// closingGrace lets in the comment that is saved together with the resolution.
const closingGrace = time.Minute

// placeNotes gives each hop what was written during it: by its expert, where the expert is a person.
// A note from after the resolution is left out, as it would count as known too early.
func (r *Record) placeNotes(t *ticket.Ticket, kind Kind) {
	if len(r.Notes) == 0 {
		return
	}
	notes := slices.DeleteFunc(slices.Clone(r.Notes), func(note Note) bool {
		return note.Text == "" || !t.Resolved.IsZero() && note.At.After(t.Resolved.Add(closingGrace))
	})
	slices.SortStableFunc(notes, func(a, b Note) int { return a.At.Compare(b.At) })
	if t.Resolver != "" && t.Resolution == "" {
		for i, note := range slices.Backward(notes) {
			if note.Author == t.Resolver || kind == Group && note.Author != "" && note.Author == cmp.Or(r.ResolvedBy, r.Person) {
				t.Resolution, notes = note.Text, slices.Delete(notes, i, i+1)
				break
			}
		}
	}
	texts, undated := make([][]string, len(t.Route)), make([]bool, len(t.Route))
	now, latest := -1, map[string]int{} // the hop in force, and each expert's latest hop so far
	for i, hop := range slices.Backward(t.Route) {
		latest[hop.Expert] = i
	}
	for _, note := range notes {
		for now+1 < len(t.Route) && !t.Route[now+1].At.After(note.At) {
			now++
			latest[t.Route[now].Expert] = now
		}
		hop, found := latest[note.Author]
		if note.Author == "" || kind == Group {
			hop, found = now, now >= 0 && (note.Author == "" || note.Author != t.Reporter)
		}
		if found {
			texts[hop], t.Route[hop].NoteAt = append(texts[hop], note.Text), note.At
			undated[hop] = undated[hop] || note.At.IsZero()
		}
	}
	for i := range t.Route {
		if t.Route[i].Note = strings.Join(texts[i], "\n\n"); undated[i] {
			t.Route[i].NoteAt = time.Time{}
		}
	}
}
