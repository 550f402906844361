package desk

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"reflect"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// draft is a change to one ticket that is not yet stored.
type draft struct {
	*settings
	// record has no number if the ticket is new.
	record *store.Record
	event  store.Event
	now    time.Time
	// decide asks for a decision.
	decide bool
	cause  dispatch.Cause
}

func (dr *draft) needsDecision(cause dispatch.Cause) { dr.decide, dr.cause = true, cause }

// change is the one way in which a ticket changes. It reads the ticket and ranks without the
// desk's lock; under the lock it checks that nothing has moved, decides, and stores the ticket,
// its event, its lesson and its outside actions together. If edit gives [dispatch.ErrAlready],
// nothing is stored and changed is false.
func (d *Desk) change(ctx context.Context, who Caller, id string, edit func(*draft) error) (record *store.Record, changed bool, err error) {
	if err := cmp.Or(dispatch.CheckName("the ticket's id", id), d.away()); err != nil {
		return nil, false, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := &d.ticketLocks[maphash.String(d.lockSeed, id)%uint64(len(d.ticketLocks))]
	lock.Lock()
	defer lock.Unlock()
	err = d.retry(ctx, func(s *settings) error {
		if record, err = d.store.Read(ctx).Ticket(id); errors.Is(err, ErrNotFound) {
			record = &store.Record{Case: dispatch.NewCase(id), Source: who.Name}
		} else if err != nil {
			return err
		}
		dr := &draft{settings: s, record: record, now: now()}
		dr.event = store.Event{At: dr.now, Logged: dr.now, Actor: who.Name}
		known := s.Evidence(&record.Case)
		if err := edit(dr); err != nil {
			return err
		}
		record, err = d.commit(ctx, dr, known)
		return err
	})
	if err != nil && !errors.Is(err, dispatch.ErrAlready) {
		return nil, false, err
	}
	return d.settings.Load().receipt(who, record), err == nil, nil
}

// commit stores a draft. known is what a model could learn of the ticket before.
func (d *Desk) commit(ctx context.Context, dr *draft, known ticket.Ticket) (*store.Record, error) {
	dr.eraser().record(dr.record)
	dr.eraser().event(&dr.event)
	var question dispatch.Question
	if dr.decide {
		question = d.question(dr.settings, &dr.record.Case, dr.cause, listed)
	}
	var lesson *ticket.Ticket
	if evidence := dr.Evidence(&dr.record.Case); !reflect.DeepEqual(evidence, known) {
		lesson, dr.record.Taught = &evidence, true
	}
	var change Change
	err := d.store.Write(ctx, func(tx *store.Tx) error {
		change = Change{Record: *dr.record, Event: dr.event} // copies, as this may run twice
		if dr.decide {
			work := &workload{Reader: tx.Reader}
			question.Case, question.Work = &change.Record.Case, work
			decision := dr.Decide(question)
			if work.err != nil {
				return work.err
			}
			dr.Follow(question, decision)
			change.Event.Decision = &decision
		}
		return d.save(tx, dr.settings, &change, lesson)
	})
	if err != nil {
		return nil, err
	}
	d.metrics.count(&change.Event)
	if lesson != nil && (len(lesson.Route) > 0 || lesson.IsResolved()) {
		// The next ranking must reflect it. If this fails, the model catches up later by itself.
		_ = d.catchUp(ctx, d.model.Load())
	}
	return &change.Record, nil
}

func (d *Desk) save(tx *store.Tx, s *settings, change *Change, lesson *ticket.Ticket) (err error) {
	record, event := &change.Record, &change.Event
	row, err := s.newRow(record)
	if err = cmp.Or(err, s.current(tx)); err != nil {
		return err
	}
	if record.Number, err = tx.Save(row); err != nil {
		return err
	}
	record.Place, event.Ticket = tx.Locked.Place, record.Number
	if event.Place, err = tx.Log(*event, lesson); err != nil {
		return err
	}
	if tx.Locked.Model == 0 && record.IsResolved() {
		if err := tx.WakeUpkeep(); err != nil {
			return err
		}
	}
	change.Secrets = s.secrets(&record.Case)
	return d.plan(tx, change)
}

// newRow encodes a record and, if it is resolved, scores the first decision on it.
func (s *settings) newRow(r *store.Record) (store.Row, error) {
	if !r.IsResolved() {
		return store.NewRow(r, nil)
	}
	outcome := &store.Outcome{
		ID: r.ID, Created: r.Created, Resolved: r.ResolvedAt(), Type: r.Type, Resolver: s.Canonical(r.Resolver),
		Picked: s.picked(&r.Case), Seals: r.Seals, First: r.First, Hit: r.First != nil && s.Covers(r.First.Choice, r.Resolver),
	}
	for _, hop := range r.Route {
		outcome.Route = append(outcome.Route, s.Canonical(hop.Expert))
	}
	return store.NewRow(r, outcome)
}
