package dispatch

import (
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// lateDelivery is how long after a group has cleared a notice of its old alerts is taken for a
// repeated delivery. After that it means that they fire again, as when Prometheus was cut off for a while.
const lateDelivery = 15 * time.Minute

// Signal is what a monitor says of one group of alerts.
type Signal struct {
	// Group is the same in every notice of the group.
	Group  string
	Firing bool
	Ticket ticket.Ticket
	// The alerts that fire, or else those that have cleared, began from Oldest to Newest. Either may be unknown.
	Oldest, Newest time.Time
	// Ended is when the last of them cleared, and Resolver who closed them, if a person did.
	Ended    time.Time
	Resolver string
	// Exact says that Group and Oldest identify the episode beyond doubt.
	Exact bool
}

// Episode is one run of a group of alerts, from firing until it clears. Times are the monitor's, but for Cleared.
type Episode struct {
	Began time.Time `json:"began,omitzero"`
	// Once it has cleared, Newest is when its newest alert began, and Ended when the last one ended.
	Newest  time.Time `json:"newest,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
	Cleared time.Time `json:"cleared,omitzero"`
}

// Follows reports whether a signal is of a new episode, after that of a group's last ticket.
func (s *Signal) Follows(last *Case, now time.Time) bool {
	e := last.Episode
	switch {
	case s.Exact:
		return s.Oldest.After(e.Began)
	case !s.Firing:
		return false
	case e.Cleared.IsZero(): // a person may have closed it while it fires, or the monitor may never say that it has cleared
		return last.Status != ticket.Open && s.Oldest.After(last.Resolved) && s.Oldest.After(e.Began)
	}
	return s.Oldest.IsZero() || s.Oldest.After(e.Newest) || !e.Ended.IsZero() && s.Newest.After(e.Ended) || now.Sub(e.Cleared) > lateDelivery
}

// Clear ends a ticket's episode. The ticket is cancelled, and so teaches nothing, unless a person has
// closed the alert, or has accepted the ticket and is left to say what they did.
func (s *Setup) Clear(c *Case, signal Signal, now time.Time) error {
	if !c.Episode.Cleared.IsZero() || !signal.Newest.IsZero() && signal.Newest.Before(c.Episode.Began) {
		return ErrAlready
	}
	c.Episode.Newest, c.Episode.Ended, c.Episode.Cleared = signal.Newest, signal.Ended, now
	switch {
	case c.Status != ticket.Open:
	case signal.Resolver != "":
		return s.Resolve(c, &Step{Expert: s.Canonical(signal.Resolver), At: now}, now)
	case c.Stage != Accepted:
		return s.Cancel(c, &Step{At: now}, now)
	}
	return nil
}
