package dispatch

import (
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// TakeBack returns an expert's ticket to the dispatchers. The tracker's next report counts in full.
func (s *Setup) TakeBack(c *Case, expert string) error {
	if c.Status != ticket.Open || !s.holds(c, expert) {
		return ErrAlready
	}
	c.Seals = s.Secrets(c)
	c.Expert, c.Stage, c.TimesOut, c.TakenBack, c.Seen.Route = "", Waiting, time.Time{}, true, 0
	return nil
}
