package dispatch

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// Report is a ticket's state as a tracker or an export gives it.
type Report struct {
	Ticket ticket.Ticket
	// Updated is when the state held. The default is the time of the ticket's last event.
	Updated time.Time
	// Unassigned says that the last expert on an open ticket's route no longer has it.
	Unassigned bool
	// Backlog says that the ticket is older than the connection to its tracker.
	Backlog bool
	// Echo says that the last assignment was written from here, and that the expert has not acted on it.
	Echo bool
	// Export is set for a ticket from a file, which may lack columns, and does not say when it was taken.
	Export *Export
}

// Seen sums up the last report, so that the next changes only what has changed outside.
type Seen struct {
	Updated time.Time `json:"updated,omitzero"`
	Taken   time.Time `json:"taken,omitzero"`
	Hops    int       `json:"hops,omitempty"`
	Text    uint32    `json:"text,omitempty"`
	Route   uint32    `json:"route,omitempty"`
	End     uint32    `json:"end,omitempty"`
}

// NewCase is a ticket of which nothing is known yet.
func NewCase(id string) Case {
	return Case{ID: id, Status: ticket.Open, Stage: Waiting}
}

// Merge takes from a report what has changed since the one before, and keeps what was done here.
// The report must have a status. Merge says whether the ticket now needs a decision, and why.
// An old or repeated report gives [ErrAlready].
func (s *Setup) Merge(c *Case, r Report, now time.Time) (cause Cause, decide bool, err error) {
	t := &r.Ticket
	before, seen := c.Seen, r.summary()
	if n := len(t.Route); r.Echo && t.Status == ticket.Open && n > 0 && n <= len(c.Route) && c.onRoute(0, s.Canonical(t.Route[n-1].Expert)) {
		seen.Route = before.Route // it is no news, and may come when the ticket has moved on here
	}
	// Trackers count in seconds, so that of two states with one time only the route can tell the older.
	older := seen.Updated.Before(before.Updated) || r.Updated.Equal(before.Updated) && !r.Updated.IsZero() && seen.Hops < before.Hops
	if r.Export != nil {
		older = r.Export.isOlder(before, &seen)
		r.Ticket = completed(r.Ticket, &c.Ticket)
	}
	if older || seen.Text == before.Text && seen.Route == before.Route && seen.End == before.End {
		return 0, false, ErrAlready
	}
	c.Seen, c.Backlog = seen, c.Backlog || r.Backlog
	if seen.Text != before.Text {
		c.Created = cmp.Or(t.Created, c.Created)
		c.Title, c.Description, c.Type, c.Reporter, c.Fields = t.Title, t.Description, t.Type, t.Reporter, maps.Clone(t.Fields)
		cause, decide = Edited, true
	}
	if seen.End != before.End && t.Status == ticket.Open && c.Status != ticket.Open {
		c.Seals = s.Secrets(c)
		c.reopen(now)
		before.Route, cause, decide = 0, Bounced, true
	}
	if seen.Route != before.Route && (c.Status == ticket.Open || t.Status != ticket.Open) && s.mergeRoute(c, r) {
		cause, decide = Bounced, true
	}
	if seen.End != before.End && t.Status != ticket.Open {
		c.Expert, c.Resolver, c.Resolution = "", t.Resolver, t.Resolution
		c.end(t.Status, t.Resolved)
		if t.IsResolved() {
			c.Expert, c.Seals = s.Canonical(t.Resolver), nil
			c.Unconfirmed = slices.DeleteFunc(slices.Clone(c.Unconfirmed), func(name string) bool { return s.holds(c, name) })
		}
	}
	if c.Expert != "" {
		cause = Edited
	}
	return cause, decide && c.Status == ticket.Open, nil
}

// mergeRoute takes the report's route, and reports whether someone has let go of the ticket.
func (s *Setup) mergeRoute(c *Case, r Report) (dropped bool) {
	c.Route = slices.Clone(r.Ticket.Route)
	holder := ""
	for i := range c.Route {
		if holder = s.Canonical(c.Route[i].Expert); has(c.Unconfirmed, holder) {
			c.Route[i].Expert = holder
		}
	}
	if r.Unassigned {
		holder = ""
	}
	if c.Status != ticket.Open || s.holds(c, holder) { // the echo of our own pick confirms nothing
		return false
	}
	c.Expert, c.Stage, c.TimesOut = holder, Waiting, time.Time{}
	if holder != "" {
		c.Stage, c.Seals = Accepted, nil
	}
	return holder == ""
}

// summary leaves Route zero for an empty route and End zero for an open ticket, as in a new [Case].
func (r *Report) summary() Seen {
	t := &r.Ticket
	sum := func(parts ...any) uint32 { return crc32.ChecksumIEEE(fmt.Appendln(nil, parts...)) | 1 }
	seen := Seen{
		Updated: cmp.Or(r.Updated, t.ResolvedAt()).UTC(),
		Hops:    len(t.Route),
		Text:    sum(t.Created.Unix(), t.Title, t.Description, t.Type, t.Reporter, t.Fields),
	}
	for _, hop := range t.Route {
		seen.Route = sum(seen.Route, hop.Expert, hop.At.Unix(), hop.Note, r.Unassigned)
	}
	if t.Status != ticket.Open {
		seen.End = sum(t.Status, t.Resolved.Unix(), t.Resolver, t.Resolution)
	}
	return seen
}
