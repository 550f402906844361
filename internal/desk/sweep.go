package desk

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
)

// sweep moves on the tickets whose time has come. Every replica sweeps, and the first to store a change wins.
func (d *Desk) sweep(ctx context.Context) error {
	const page = 200
	for d.settings.Load().Policy.Mode != dispatch.ModePaused {
		due, err := d.store.Read(ctx).Due(now(), d.settings.Load().Paused(), page)
		for i := 0; i < len(due) && !errors.Is(err, ErrUnavailable); i++ { // one ticket's failure holds up no other
			_, failure := d.changeExisting(ctx, service, ToDispatch, due[i].ID, (*draft).expire)
			err = cmp.Or(failure, err)
		}
		if err != nil || len(due) < page {
			return err
		}
	}
	return nil
}

func (dr *draft) expire() error {
	c := &dr.record.Case
	dr.event.Expert = c.Expert
	switch due := c.Due(); {
	case due.IsZero() || due.After(dr.now) || dr.ModeOf(c.Concerns()) == dispatch.ModePaused:
		return dispatch.ErrAlready
	case due.Equal(c.Escalates):
		dr.event.Kind, dr.event.Decision = "escalated", new(dr.Escalate(c, dr.now))
	default:
		dr.event.Kind, c.TimesOut = "timed out", time.Time{}
		dr.needsDecision(dispatch.Bounced)
	}
	return nil
}
