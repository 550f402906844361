package desk

import (
	"cmp"
	"fmt"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/ticket"
)

// These bound a ticket that is edited or passed on again and again.
const (
	maxFieldBytes     = 1 << 20
	maxRoute          = 1000
	maxNote, maxNotes = 64 << 10, 1 << 20
)

const maxYearsAhead = 20

// checkLive is for a ticket that is to be decided on. History is taken as it is.
func checkLive(t *ticket.Ticket) error {
	size := 0
	for name, value := range t.Fields {
		size += len(name) + len(value)
	}
	switch {
	case t.Title == "" && t.Description == "" && t.Type == "" && len(t.Fields) == 0:
		return invalid("a ticket needs a title, a description, a type or fields")
	case size > maxFieldBytes:
		return invalid("a ticket's fields hold at most %d bytes", maxFieldBytes)
	}
	return checkRoute(t)
}

// checkDates refuses a slip such as the year 2207, which would stay the desk's newest event for good.
func checkDates(dates ...time.Time) error {
	for _, date := range dates {
		if date.After(now().AddDate(maxYearsAhead, 0, 0)) {
			return invalid("the date %s is more than %d years ahead", date.Format(time.DateOnly), maxYearsAhead)
		}
	}
	return nil
}

func checkRoute(t *ticket.Ticket) error {
	if len(t.Route) > maxRoute {
		return invalid("an open ticket's route has at most %d hops", maxRoute)
	}
	size := 0
	for _, hop := range t.Route {
		size += len(hop.Note)
	}
	if size > maxNotes {
		return invalid("the notes on an open ticket hold at most %d bytes", maxNotes)
	}
	return nil
}

func checkStep(step dispatch.Step) error {
	if len(step.Note) > maxNote {
		return invalid("a note holds at most %d bytes", maxNote)
	}
	return checkDates(step.At)
}

func datesOf(t *ticket.Ticket) []time.Time {
	dates := []time.Time{t.Created, t.Resolved}
	for _, hop := range t.Route {
		dates = append(dates, hop.At, hop.NoteAt)
	}
	return dates
}

func checkTicket(t *ticket.Ticket) error {
	err := dispatch.CheckName("its id", t.ID)
	if t.Status != "" && !t.Status.IsKnown() {
		err = invalid("status must be open, closed or cancelled, not %q", t.Status)
	}
	if t.Resolver != "" {
		err = cmp.Or(err, dispatch.CheckName("the resolver", t.Resolver))
	}
	for _, hop := range t.Route {
		err = cmp.Or(err, dispatch.CheckName("an expert on the route", hop.Expert))
	}
	if err != nil {
		return fmt.Errorf("%w (ticket %.100q)", err, t.ID)
	}
	return nil
}
