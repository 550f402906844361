package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/store"
)

var (
	// ErrGiveUp marks a failure of an outside action that trying again cannot mend.
	ErrGiveUp = errors.New("given up")
	// ErrSkip marks an outside action that is no longer called for.
	ErrSkip = errors.New("skipped")
)

// Change is an event, and its ticket just after. Event.Place is unique to it.
type Change struct {
	Record store.Record
	Event  store.Event
	// Secrets names the confidential teams that the ticket belongs to.
	Secrets []string
}

// Outlet acts outside the desk: it sends messages, or writes to a tracker.
type Outlet interface {
	Name() string
	// Plan gives the key and payload of each action that a change calls for. They are stored in the
	// change's own transaction, so Plan must be quick and do nothing else.
	Plan(Change) []store.Action
	// Make makes an action, on one replica. It is called again after an error, unless that is
	// [ErrGiveUp], and after a crash; Attempts is then above 1, and the action may have been made.
	// Errors are stored, so they must hold no secret.
	Make(context.Context, store.Action) error
}

func (d *Desk) plan(tx *store.Tx, change *Change) error {
	for _, outlet := range d.options.Outlets {
		for _, action := range outlet.Plan(*change) {
			action.Outlet, action.TicketID, action.Ticket, action.Logged = outlet.Name(), change.Record.ID, change.Record.Number, change.Event.Logged
			if err := tx.Queue(action); err != nil {
				return err
			}
		}
	}
	return nil
}

// act makes a queued action. The attempt is counted first, so that the one after a crash knows of it.
func (d *Desk) act(ctx context.Context, key string) error {
	action, err := d.editAction(ctx, key, func(a *store.Action) { a.Attempts++ })
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	failure := errors.New("no such outlet is set up")
	if i := slices.IndexFunc(d.options.Outlets, func(o Outlet) bool { return o.Name() == action.Outlet }); i >= 0 {
		failure = d.options.Outlets[i].Make(ctx, *action)
	}
	record := func(a *store.Action) {
		if failure == nil {
			a.State, a.Error = store.Made, ""
		} else if a.Error = failure.Error(); errors.Is(failure, ErrSkip) {
			a.State = store.Skipped
		} else if errors.Is(failure, ErrGiveUp) || a.Attempts >= store.MaxAttempts {
			a.State = store.Failed
		}
		d.settings.Load().eraser().texts(&a.Error)
	}
	// What is not recorded is made again, so a brief outage of the database is waited out.
	for {
		if action, err = d.editAction(context.WithoutCancel(ctx), key, record); !errors.Is(err, ErrUnavailable) || sleep(ctx, time.Second) != nil {
			break
		}
	}
	if err != nil {
		return err
	}
	d.metrics.actions.WithLabelValues(action.Outlet, string(action.State)).Inc()
	if action.State == store.Pending {
		return fmt.Errorf("outlet %s failed, and will be tried again", action.Outlet)
	}
	return nil
}

// editAction changes a pending action, and gives [ErrNotFound] for any other.
func (d *Desk) editAction(ctx context.Context, key string, edit func(*store.Action)) (action *store.Action, err error) {
	err = d.store.Write(ctx, func(tx *store.Tx) error {
		if action, err = tx.Action(key); err != nil {
			return err
		} else if action.State != store.Pending {
			return ErrNotFound
		}
		edit(action)
		return tx.SetAction(action)
	})
	return action, err
}

// Actions lists outside actions, the newest first. An action's Place is the cursor for those before it.
func (d *Desk) Actions(ctx context.Context, who Caller, page Page) ([]store.Action, error) {
	before, limit, err := page.bounds()
	if err = cmp.Or(who.Check(ToAdminister), err); err != nil {
		return nil, err
	}
	return d.store.Read(ctx).Actions(before, limit)
}
