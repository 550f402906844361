package desk

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/tombstone"
	"github.com/firsthop/firsthop/ticket"
)

// Forget removes a person, under their name and aliases. At once they leave the settings and all
// rankings, and nothing new can name them. The next training run, which a running service starts
// at once and resumes after a crash, erases them from all that is stored and replaces the models.
// A name that is no known person's may be misspelt, or a common word: it gives [ErrNotFound], unless anyName is set.
func (d *Desk) Forget(ctx context.Context, who Caller, name string, anyName bool) error {
	err := d.editSettings(ctx, who, ToAdminister, &store.Event{Kind: "person forgotten"}, func(old *settings, next *storedSettings) error {
		if indexOf(old.Roster.Teams, name, teamName) >= 0 || dispatch.Key(name) == dispatch.Key(old.Policy.Fallback) {
			return invalid("%q is a team or a queue, not a person", name)
		}
		if stone := tombstone.New(name); stone.Words == 0 || len(name) > dispatch.MaxName || stone == tombstone.New(tombstone.Mark) {
			return invalid("%q is not a name", name)
		}
		if !anyName {
			if err := old.mustKnow(d.store.Read(ctx), name); err != nil {
				return err
			}
		}
		for _, spelling := range old.Spellings(name) {
			next.bury(tombstone.Grave{Stone: tombstone.New(spelling), Teams: old.SecretTeams(name, time.Time{})})
		}
		return nil
	})
	if err != nil {
		return err
	}
	return d.store.Write(ctx, (*store.Tx).WakeUpkeep)
}

// mustKnow refuses a name that is not on the roster, forgotten already, or a ticket's expert or reporter.
func (s *settings) mustKnow(r store.Reader, name string) error {
	if s.forgotten.Has(name) || len(s.TeamsOf(name)) > 0 || indexOf(s.Roster.People, s.Canonical(name), personName) >= 0 {
		return nil
	}
	is := func(other string) bool { return dispatch.Key(other) == dispatch.Key(name) }
	var known bool
	err := r.Visit(store.Filter{Words: name}, math.MaxInt64, math.MaxInt32, func(t *store.Record, _ int) bool {
		known = is(t.Reporter) || is(t.Resolver) || slices.ContainsFunc(t.Route, func(hop ticket.Hop) bool { return is(hop.Expert) })
		return !known
	})
	if err != nil || known {
		return err
	}
	return dispatch.Refusal(ErrNotFound, "%q is no expert, reporter or roster entry: check its spelling", name)
}

// bury adds tombstones, and erases their names from the settings.
func (s *storedSettings) bury(graves ...tombstone.Grave) {
	for _, grave := range graves {
		if grave.Words > 0 && !slices.ContainsFunc(s.Tombstones, func(g tombstone.Grave) bool { return g.Stone == grave.Stone }) {
			s.Tombstones = append(s.Tombstones, grave)
		}
	}
	(&eraser{Set: tombstone.NewSet(s.Tombstones)}).settings(s)
}

// erasePage rows are rewritten in one transaction.
const erasePage = 200

// eraseEverywhere applies the tombstones to every ticket, event and action.
func (s *settings) eraseEverywhere(ctx context.Context, db *store.Store) error {
	err := db.Read(ctx).Scan(func(page []store.Record) error {
		var ids []string
		for i := range page {
			if s.eraser().record(&page[i]) {
				ids = append(ids, page[i].ID)
			}
		}
		if len(ids) == 0 {
			return nil
		}
		return db.Write(ctx, func(tx *store.Tx) error { return s.eraseTickets(tx, ids) })
	})
	var last int64 // the place at which a page ended
	for after := int64(0); err == nil && after >= 0; after = last {
		err = db.Write(ctx, func(tx *store.Tx) (err error) { last, err = s.eraseEvents(tx, after); return err })
	}
	for before := int64(math.MaxInt64); err == nil && before >= 0; before = last {
		err = db.Write(ctx, func(tx *store.Tx) (err error) { last, err = s.eraseActions(tx, before); return err })
	}
	return err
}

func (s *settings) eraseTickets(tx *store.Tx, ids []string) error {
	records, err := tx.Tickets(ids) // as they are under the lock
	if err != nil {
		return err
	}
	for _, record := range records {
		s.eraser().record(record)
		row, err := s.newRow(record)
		if err != nil {
			return err
		}
		if _, err := tx.Save(row); err != nil {
			return err
		}
	}
	return nil
}

func (s *settings) eraseEvents(tx *store.Tx, after int64) (last int64, err error) {
	events, err := tx.Events(after, erasePage)
	last = -1
	for i := 0; i < len(events) && err == nil; i++ {
		if last = events[i].Place; s.eraser().event(&events[i]) {
			err = tx.Rewrite(events[i])
		}
	}
	return last, err
}

func (s *settings) eraseActions(tx *store.Tx, before int64) (last int64, err error) {
	actions, err := tx.Actions(before, erasePage)
	last = -1
	for i := 0; i < len(actions) && err == nil; i++ {
		if last = actions[i].Place; s.eraser().action(&actions[i]) {
			err = tx.SetAction(&actions[i])
		}
	}
	return last, err
}
