// Package ticket defines a help-desk ticket, and what was known of it at any moment.
package ticket

import "time"

// Status says whether a ticket is still being worked on.
type Status string

// A ticket without a status is closed if it has a resolver, and open otherwise.
const (
	Open      Status = "open"
	Closed    Status = "closed"
	Cancelled Status = "cancelled"
)

// IsKnown reports whether the status is one of the three.
func (s Status) IsKnown() bool { return s == Open || s == Closed || s == Cancelled }

// Ticket is one request or alert with all that has happened to it.
// Text and a resolver are enough to learn from.
type Ticket struct {
	ID          string    `json:"id,omitempty"`
	Created     time.Time `json:"created,omitzero"`
	Resolved    time.Time `json:"resolved,omitzero"`
	Title       string    `json:"title,omitempty"`
	Description string    `json:"description,omitempty"`
	Type        string    `json:"type,omitempty"`
	Reporter    string    `json:"reporter,omitempty"`
	// Fields holds what else was known at filing, such as priority or site.
	Fields map[string]string `json:"fields,omitempty"`
	Status Status            `json:"status,omitempty"`
	// Route lists the experts who were given the ticket, in order.
	Route      []Hop  `json:"route,omitempty"`
	Resolver   string `json:"resolver,omitempty"`
	Resolution string `json:"resolution,omitempty"`
}

// Hop is one assignment of a ticket to an expert, who is a person or a group.
type Hop struct {
	Expert string    `json:"expert"`
	At     time.Time `json:"at,omitzero"`
	Note   string    `json:"note,omitempty"`
	// NoteAt is when the note was written. Without it, the note counts as known only at resolution.
	NoteAt time.Time `json:"note_at,omitzero"`
}

// Filed is what a ranker may see of a ticket. It cannot hold the answer.
type Filed struct {
	ID          string            `json:"id,omitempty"`
	Created     time.Time         `json:"created,omitzero"`
	Title       string            `json:"title,omitempty"`
	Description string            `json:"description,omitempty"`
	Type        string            `json:"type,omitempty"`
	Reporter    string            `json:"reporter,omitempty"`
	Fields      map[string]string `json:"fields,omitempty"`
	// Route lists those who have had the ticket and passed it on. It is empty for a new ticket.
	Route []Hop `json:"route,omitempty"`
}

// IsResolved reports whether an expert resolved the ticket.
// A ticket that was cancelled or reopened is not resolved, whoever it names.
func (t *Ticket) IsResolved() bool {
	return t.Resolver != "" && t.Status != Open && t.Status != Cancelled
}

// ResolvedAt is the time of resolution or, where that is missing, of the last thing known to have happened.
func (t *Ticket) ResolvedAt() time.Time {
	if !t.Resolved.IsZero() {
		return t.Resolved
	}
	last := t.Created
	for _, hop := range t.Route {
		last = later(last, hop.At)
	}
	return last
}

// AsFiled returns what the reporter knew.
func (t *Ticket) AsFiled() Filed {
	return Filed{
		ID: t.ID, Created: t.Created, Title: t.Title, Description: t.Description,
		Type: t.Type, Reporter: t.Reporter, Fields: t.Fields,
	}
}

// AsAsked is the ticket as a question to a ranker. It keeps the route of an open ticket; that of
// a finished one would give the answer away.
func (t *Ticket) AsAsked() Filed {
	filed := t.AsFiled()
	if t.Status == Open || t.Status == "" && !t.IsResolved() {
		filed.Route = t.Route
	}
	return filed
}

// AsOf returns the ticket as an export taken at moment would show it: with the events strictly before.
// The zero moment, which belongs to an undated ticket, hides nothing.
func (t *Ticket) AsOf(moment time.Time) Ticket {
	if moment.IsZero() || t.IsResolved() && t.ResolvedAt().Before(moment) {
		return *t
	}
	earlier := func(at time.Time) bool { return !at.IsZero() && at.Before(moment) }
	open := t.unassigned()
	if t.Status == Cancelled && earlier(t.Resolved) {
		open.Status, open.Resolved = Cancelled, t.Resolved
	}
	for _, hop := range t.Route {
		if !earlier(hop.At) {
			continue
		}
		if !earlier(hop.NoteAt) {
			hop.Note, hop.NoteAt = "", time.Time{}
		}
		open.Route = append(open.Route, hop)
	}
	return open
}

// unassigned is the ticket at the moment of filing.
func (t *Ticket) unassigned() Ticket {
	open := *t
	open.Status, open.Route = Open, nil
	open.Resolved, open.Resolver, open.Resolution = time.Time{}, "", ""
	return open
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
