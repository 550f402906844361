package desk

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// File stores a new ticket and decides on it. It gets an id and a date if it has none.
// If the id is known, nothing changes and created is false.
func (d *Desk) File(ctx context.Context, who Caller, t ticket.Ticket) (record *store.Record, created bool, err error) {
	right := ToFile
	if len(t.Route) > 0 || t.Resolver != "" { // that would teach the model
		right = ToDispatch
	}
	t.ID, t.Created = cmp.Or(t.ID, rand.Text()), cmp.Or(t.Created, now())
	if err := cmp.Or(who.Check(right), checkTicket(&t), checkLive(&t), checkDates(datesOf(&t)...)); err != nil {
		return nil, false, err
	}
	return d.change(ctx, who, t.ID, func(dr *draft) error {
		if dr.record.Number != 0 {
			return dispatch.ErrAlready
		}
		return dr.merge(dispatch.Report{Ticket: t})
	})
}

// Upsert takes a tracker's newest state of a ticket. What has changed there since the last report
// is taken over and learned, and a ticket that is new, edited, dropped or reopened is decided on.
// A repeated or older report changes nothing. History and backlog go through [Desk.Import] instead.
func (d *Desk) Upsert(ctx context.Context, who Caller, report dispatch.Report) (record *store.Record, changed bool, err error) {
	if err := cmp.Or(who.Check(ToAdminister), checkTicket(&report.Ticket)); err != nil {
		return nil, false, err
	}
	return d.change(ctx, who, report.Ticket.ID, func(dr *draft) error { return dr.merge(report) })
}

func (dr *draft) merge(report dispatch.Report) (err error) {
	r := dr.record
	if dr.cause, dr.decide, err = dr.mergeInto(r, report); err != nil {
		return err
	}
	dr.event.Kind, dr.event.At, dr.event.Expert = "updated", cmp.Or(report.Updated, dr.now), r.Expert
	if r.Number == 0 {
		dr.event.Kind, dr.event.At, dr.cause = "filed", cmp.Or(r.Created, dr.now), dispatch.Filed
		if r.Status == ticket.Open && !r.Backlog {
			r.Opened = dr.event.At
		}
	}
	return nil
}

// mergeInto is [dispatch.Setup.Merge] for a report that may name forgotten people.
func (s *settings) mergeInto(r *store.Record, report dispatch.Report) (dispatch.Cause, bool, error) {
	t := &report.Ticket
	if t.Status == "" {
		t.Status = ticket.Open
		if t.Resolver != "" {
			t.Status = ticket.Closed
		}
	}
	owner := (&dispatch.Case{Ticket: *t, Expert: t.Resolver}).Owner()
	report.Unassigned = report.Unassigned || s.forgotten.Has(owner)
	t.Route, t.Fields = slices.Clone(t.Route), maps.Clone(t.Fields)
	s.eraser().ticket(t)
	cause, decide, err := s.Merge(&r.Case, report, now())
	r.Seals = append(r.Seals, s.forgotten.Teams(owner)...)
	return cause, decide, err
}

// Edit holds the parts of a ticket that are to change. A field with an empty value is removed.
type Edit struct {
	Title       *string           `json:"title,omitempty"`
	Description *string           `json:"description,omitempty"`
	Type        *string           `json:"type,omitempty"`
	Reporter    *string           `json:"reporter,omitempty"`
	Fields      map[string]string `json:"fields,omitempty"`
}

// Edit changes a ticket's text or fields and, if it is open, decides again.
// A ticket that someone has stays with them.
func (d *Desk) Edit(ctx context.Context, who Caller, id string, edit Edit) (*store.Record, error) {
	return d.changeExisting(ctx, who, ToFile, id, func(dr *draft) error {
		t := &dr.record.Ticket
		fields := map[string]string{}
		maps.Copy(fields, t.Fields)
		maps.Copy(fields, edit.Fields)
		maps.DeleteFunc(fields, func(name, value string) bool { _, given := edit.Fields[name]; return given && value == "" })
		changed := !maps.Equal(fields, t.Fields)
		for part, text := range map[*string]*string{&t.Title: edit.Title, &t.Description: edit.Description, &t.Type: edit.Type, &t.Reporter: edit.Reporter} {
			if text != nil && *text != *part {
				*part, changed = *text, true
			}
		}
		if !changed {
			return dispatch.ErrAlready
		}
		t.Fields, dr.event.Kind = fields, "edited"
		if t.Status == ticket.Open {
			dr.needsDecision(dispatch.Edited)
		}
		return checkLive(t)
	})
}
