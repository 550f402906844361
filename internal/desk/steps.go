package desk

import (
	"cmp"
	"context"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// Assign gives a ticket to anyone. Like all steps, it changes nothing when it is repeated.
func (d *Desk) Assign(ctx context.Context, who Caller, id string, step dispatch.Step) (*store.Record, error) {
	return d.step(ctx, who, ToDispatch, id, step, "assigned", (*dispatch.Setup).Assign)
}

// Accept confirms that the expert is working on a ticket, which stops its time-out.
func (d *Desk) Accept(ctx context.Context, who Caller, id string, step dispatch.Step) (*store.Record, error) {
	return d.step(ctx, who, ToDispatch, id, step, "accepted", (*dispatch.Setup).Accept)
}

// Decline passes a ticket on, and decides among those not yet tried.
func (d *Desk) Decline(ctx context.Context, who Caller, id string, step dispatch.Step) (*store.Record, error) {
	return d.step(ctx, who, ToDispatch, id, step, "declined", (*dispatch.Setup).Decline)
}

// Resolve closes a ticket, with the note as its resolution. The next ranking reflects it.
func (d *Desk) Resolve(ctx context.Context, who Caller, id string, step dispatch.Step) (*store.Record, error) {
	return d.step(ctx, who, ToDispatch, id, step, "resolved", (*dispatch.Setup).Resolve)
}

// Reopen opens an ended ticket again: for the expert if one is named, and otherwise with a new decision.
func (d *Desk) Reopen(ctx context.Context, who Caller, id string, step dispatch.Step) (*store.Record, error) {
	return d.step(ctx, who, ToDispatch, id, step, "reopened", (*dispatch.Setup).Reopen)
}

// Cancel ends a ticket that nobody resolved.
func (d *Desk) Cancel(ctx context.Context, who Caller, id string, step dispatch.Step) (*store.Record, error) {
	return d.step(ctx, who, ToFile, id, step, "cancelled", (*dispatch.Setup).Cancel)
}

type move func(*dispatch.Setup, *dispatch.Case, *dispatch.Step, time.Time) error

func (d *Desk) step(ctx context.Context, who Caller, right Right, id string, given dispatch.Step, kind string, take move) (*store.Record, error) {
	return d.changeExisting(ctx, who, right, id, func(dr *draft) error {
		if dr.forgotten.Has(given.Expert) {
			return invalid("that expert has been forgotten")
		}
		step := dispatch.Step{Expert: dr.Canonical(given.Expert), Note: given.Note, At: cmp.Or(given.At, dr.now)}
		if err := cmp.Or(checkStep(step), take(dr.Setup, &dr.record.Case, &step, dr.now)); err != nil {
			return err
		}
		dr.event.Kind, dr.event.At, dr.event.Expert, dr.event.Note = kind, step.At, step.Expert, step.Note
		if dr.record.Status != ticket.Open {
			return nil
		} else if dr.record.Expert == "" {
			dr.needsDecision(dispatch.Bounced)
		}
		return checkRoute(&dr.record.Ticket)
	})
}

// changeExisting answers for a ticket that the caller must not know of as for one that does not exist.
func (d *Desk) changeExisting(ctx context.Context, who Caller, right Right, id string, edit func(*draft) error) (*store.Record, error) {
	if err := who.Check(right); err != nil {
		return nil, err
	}
	record, _, err := d.change(ctx, who, id, func(dr *draft) error {
		if dr.record.Number == 0 || !dr.reaches(who, dr.record) {
			return notFound("ticket", id)
		}
		return edit(dr)
	})
	return record, err
}
