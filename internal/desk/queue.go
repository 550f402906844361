package desk

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/parallel"
	"github.com/firsthop/firsthop/ticket"
)

// rerankFor bounds the time that a page spends on tickets that already have a decision.
const rerankFor = 100 * time.Millisecond

// Queue is [Desk.Tickets] with each open ticket's Decision as things stand now: the roster may have
// changed since it was stored, and an imported ticket has none. Nothing is stored.
func (d *Desk) Queue(ctx context.Context, who Caller, q Query, top int) (*Tickets, error) {
	page, err := d.Tickets(ctx, who, q)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	parallel.For(len(page.Tickets), func(i int) {
		r := &page.Tickets[i]
		if r.Status != ticket.Open || r.Decision != nil && time.Since(began) > rerankFor {
			return
		}
		if decision, err := d.rank(ctx, who, &r.Case, dispatch.Edited, firsthop.Request{Top: top}); err == nil { // or there is no model
			r.Decision = decision
		}
	})
	return page, nil
}

// Pulse is what is cheap enough to ask of a desk every few seconds.
type Pulse struct {
	// Stamp differs after any change to a ticket, the settings or the active model.
	// What follows its slash differs only after a change to the settings.
	Stamp string
	Mode  dispatch.Mode
	// Empty says that no ticket was ever stored, and Ready that there is a model.
	Empty, Ready bool
	Demoted      bool
}

// Pulse reads the desk's pulse.
func (d *Desk) Pulse(ctx context.Context, who Caller) (Pulse, error) {
	head, err := d.store.Read(ctx).Head()
	if err = cmp.Or(who.Check(ToView), err); err != nil {
		return Pulse{}, err
	}
	s, ready := d.settings.Load(), d.Ready()
	return Pulse{fmt.Sprintf("%d-%t/%d", head.Place, ready, s.stamp), s.Policy.Mode, head.Tickets == 0, ready, s.stored.Guard.Demoted}, nil
}
