package store

import (
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/ticket"
)

// Event is one entry of the log: something that happened to a ticket, or to the desk.
type Event struct {
	Place int64 `json:"place"`
	// Ticket is the ticket's number, or 0 for the desk.
	Ticket int64  `json:"-"`
	Kind   string `json:"kind"`
	// At is when it happened, and Logged when the service heard of it.
	At       time.Time          `json:"at"`
	Logged   time.Time          `json:"logged"`
	Actor    string             `json:"actor"`
	Expert   string             `json:"expert,omitempty"`
	Note     string             `json:"note,omitempty"`
	Decision *dispatch.Decision `json:"decision,omitempty"`
}

// Lesson is a ticket as every model is to learn it, at one place in the log.
type Lesson struct {
	ticket.Ticket
	Place int64 `json:"-"`
}

// Log adds an event at a new place, and returns that. The lesson may be nil.
func (tx *Tx) Log(event Event, lesson *ticket.Ticket) (place int64, err error) {
	event.Place = tx.NextPlace()
	err = tx.exec(`INSERT INTO events VALUES ($1, $2, $3, $4)`, event.Place, event.Ticket, event.Logged.UnixMicro(), asJSON{event})
	if err == nil && lesson != nil {
		err = tx.exec(`INSERT INTO lessons VALUES ($1, $2, $3)`, event.Place, event.Ticket, asJSON{lesson})
	}
	return event.Place, err
}

// Rewrite replaces the body of an event. Only forgetting does that.
func (tx *Tx) Rewrite(event Event) error {
	return tx.exec(`UPDATE events SET body = $2 WHERE place = $1`, event.Place, asJSON{event})
}

func (r Reader) events(rest string, args ...any) ([]Event, error) {
	place := func(e *Event, place, ticket int64) { e.Place, e.Ticket = place, ticket }
	return decoded(r, place, `SELECT place, ticket, body FROM events `+rest, args...)
}

// EventsOf lists up to limit events of one ticket that are below a place, the newest first.
func (r Reader) EventsOf(number, before int64, limit int) ([]Event, error) {
	return r.events(`WHERE ticket = $1 AND place < $2 ORDER BY place DESC LIMIT $3`, number, before, limit)
}

// Events lists up to limit events after a place, the oldest first.
func (r Reader) Events(after int64, limit int) ([]Event, error) {
	return r.events(`WHERE place > $1 ORDER BY place LIMIT $2`, after, limit)
}

// Lessons lists up to limit lessons after a place, the oldest first.
// It gives [ErrStale] if some have been trimmed away.
func (r Reader) Lessons(after int64, limit int) ([]Lesson, error) {
	place := func(l *Lesson, place, _ int64) { l.Place = place }
	lessons, err := decoded(r, place, `SELECT place, ticket, body FROM lessons WHERE place > $1 ORDER BY place LIMIT $2`, after, limit)
	if err != nil {
		return nil, err
	}
	head, err := r.Head()
	if err == nil && after < head.Trimmed {
		err = ErrStale
	}
	return lessons, err
}

// TrimLessons deletes some of the lessons up to a place, and reports whether any remain.
func (tx *Tx) TrimLessons(place int64) (more bool, err error) {
	tx.Locked.Trimmed = max(tx.Locked.Trimmed, place)
	deleted, err := tx.count(`DELETE FROM lessons WHERE place IN (SELECT place FROM lessons WHERE place <= $1 LIMIT 1000)`, place)
	return deleted > 0, err
}
