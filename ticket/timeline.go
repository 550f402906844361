package ticket

import (
	"cmp"
	"slices"
	"time"
)

// EventKind says what happened to a ticket.
type EventKind uint8

// The things that happen to a ticket.
const (
	WasFiled    EventKind = iota
	WasAssigned           // the hop's expert was given it
	WasNoted              // the hop's note was written
	WasResolved
)

// Event is one step in a history.
type Event struct {
	At   time.Time
	Kind EventKind
	// Ticket is the ticket's place in the history; Hop is a place in its route.
	Ticket, Hop int32
}

// Timeline lists the events of a [Sorted] history in the order in which they became known.
// At one moment filings come first, so whoever ranks at each filing sees only strictly earlier
// events. An undated ticket runs its whole course before the next is filed. Undated hops and
// notes, and those dated after the resolution, become known with the resolution.
func Timeline(history []Ticket) []Event {
	most := 0
	for i := range history {
		most += 2 + len(history[i].Route)
		for _, hop := range history[i].Route {
			if !hop.NoteAt.IsZero() {
				most++
			}
		}
	}
	events := make([]Event, 0, most)
	undated := 0
	for i := range history {
		events = history[i].appendEvents(events, int32(i))
		if history[i].Created.IsZero() {
			undated = len(events)
		}
	}
	slices.SortFunc(events[undated:], func(a, b Event) int {
		if c := a.At.Compare(b.At); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Ticket, b.Ticket), cmp.Compare(a.Hop, b.Hop))
	})
	return events
}

func (t *Ticket) appendEvents(events []Event, place int32) []Event {
	events = append(events, Event{At: t.Created, Kind: WasFiled, Ticket: place})
	for i := range t.Route {
		assigned, noted, known := t.hopTimes(i)
		if !known {
			break
		}
		events = append(events, Event{At: assigned, Kind: WasAssigned, Ticket: place, Hop: int32(i)})
		if t.Route[i].Note != "" && !noted.IsZero() {
			events = append(events, Event{At: noted, Kind: WasNoted, Ticket: place, Hop: int32(i)})
		}
	}
	if t.IsResolved() {
		events = append(events, Event{At: later(t.Created, t.ResolvedAt()), Kind: WasResolved, Ticket: place})
	}
	return events
}

// hopTimes says when a hop became known, which is never before the hops that precede it, and when
// its note did. noted is zero for a note that waits for the resolution. An undated hop of a
// dated, unresolved ticket never becomes known.
func (t *Ticket) hopTimes(i int) (assigned, noted time.Time, known bool) {
	resolved := t.IsResolved()
	var end time.Time
	if resolved {
		end = later(t.Created, t.ResolvedAt())
	}
	assigned = t.Created
	for _, hop := range t.Route[:i+1] {
		if resolved && (hop.At.IsZero() || hop.At.After(end)) {
			return end, time.Time{}, true
		}
		if hop.At.IsZero() && !t.Created.IsZero() {
			return time.Time{}, time.Time{}, false
		}
		assigned = later(assigned, hop.At)
	}
	if at := t.Route[i].NoteAt; !at.IsZero() && (!resolved || !at.After(end)) {
		noted = later(assigned, at)
	}
	return assigned, noted, true
}

// After returns the ticket as it stood just after one of its events.
func (t *Ticket) After(event Event) Ticket {
	if event.Kind == WasResolved {
		return *t
	}
	open := t.unassigned()
	passed := func(kind EventKind, hop int, at time.Time) bool {
		return cmp.Or(at.Compare(event.At), cmp.Compare(kind, event.Kind), cmp.Compare(int32(hop), event.Hop)) <= 0
	}
	for i, hop := range t.Route {
		assigned, noted, known := t.hopTimes(i)
		if !known || !passed(WasAssigned, i, assigned) {
			break
		}
		if noted.IsZero() || !passed(WasNoted, i, noted) {
			hop.Note, hop.NoteAt = "", time.Time{}
		}
		open.Route = append(open.Route, hop)
	}
	return open
}
