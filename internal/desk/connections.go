package desk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Directory is the roster as it stands, for the parts of the service that need its names and teams.
func (d *Desk) Directory() *dispatch.Directory { return d.settings.Load().Directory }

// IsAuto reports whether the service may now assign tickets to an expert by itself.
func (d *Desk) IsAuto(expert string) bool {
	return d.settings.Load().ModeOf(expert) == dispatch.ModeAuto
}

// Connection reads the stored state of a connection.
func (d *Desk) Connection(ctx context.Context, who Caller, name string) (store.Connection, error) {
	if err := who.Check(ToAdminister); err != nil {
		return store.Connection{}, err
	}
	c, err := d.store.Read(ctx).Connection(name)
	d.settings.Load().eraser().texts(&c.Error)
	return c, err
}

// EditConnection changes the stored state of a connection. edit may be called twice.
func (d *Desk) EditConnection(ctx context.Context, who Caller, name string, edit func(*store.Connection) error) error {
	if err := who.Check(ToAdminister); err != nil {
		return err
	}
	return d.store.Write(ctx, func(tx *store.Tx) error {
		c, err := tx.Connection(name)
		if err == nil {
			err = edit(&c)
		}
		if err != nil {
			return err
		}
		d.settings.Load().eraser().texts(&c.Error)
		return tx.SetConnection(name, c)
	})
}

// ImportPage is [Desk.Import] for one page of a tracker's history. It stores the valid reports, and
// then gives [ErrInvalid] if there were others.
func (d *Desk) ImportPage(ctx context.Context, who Caller, reports []dispatch.Report) (counts Imported, err error) {
	if err := who.Check(ToAdminister); err != nil {
		return counts, err
	}
	var refused error
	seen := map[string]bool{}
	reports = slices.DeleteFunc(slices.Clone(reports), func(r dispatch.Report) bool {
		err, repeated := checkTicket(&r.Ticket), seen[r.Ticket.ID]
		refused, seen[r.Ticket.ID] = cmp.Or(refused, err), true
		return err != nil || repeated
	})
	err = d.retry(ctx, func(s *settings) error { return d.importBatch(ctx, who, s, reports, &counts) })
	return counts, cmp.Or(err, refused)
}

// TakeBack returns a ticket from an expert to the dispatchers, for a reason. The service does not assign it again.
func (d *Desk) TakeBack(ctx context.Context, who Caller, id, expert, reason string) error {
	_, err := d.changeExisting(ctx, who, ToDispatch, id, func(dr *draft) error {
		dr.event.Kind, dr.event.Expert, dr.event.Note = "taken back", expert, reason
		return dr.TakeBack(&dr.record.Case, expert)
	})
	return err
}

// PendingActions lists the oldest of the outside actions that are yet to be made.
func (d *Desk) PendingActions(ctx context.Context, who Caller) ([]store.Action, error) {
	if err := who.Check(ToAdminister); err != nil {
		return nil, err
	}
	return d.store.Read(ctx).PendingActions(MaxPage)
}

// Perform logs an outside action, and then makes it here and now. One that did not finish is left
// as failed, and is made again only by another call.
func (d *Desk) Perform(ctx context.Context, who Caller, action store.Action, perform func() error) error {
	if err := who.Check(ToAdminister); err != nil {
		return err
	}
	action.State, action.Error, action.Logged, action.Attempts = store.Failed, "it was interrupted", now(), 1
	if err := d.store.Write(ctx, func(tx *store.Tx) error { _, err := tx.LogAction(action); return err }); err != nil {
		return err
	}
	failure := perform()
	if action.State, action.Error = store.Made, ""; failure != nil {
		action.State, action.Error = store.Failed, failure.Error()
	}
	return errors.Join(failure, d.store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error { return tx.SetAction(&action) }))
}
