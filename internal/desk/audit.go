package desk

import (
	"cmp"
	"context"
	"strconv"

	"github.com/firsthop/firsthop/internal/store"
)

// AuditLog is a page of what was done to the desk, the newest first. What was done to a ticket is in its history.
type AuditLog struct {
	Events []store.Event `json:"events"`
	Next   string        `json:"next,omitempty"`
}

// AuditLog lists the changes to settings, tokens and models.
func (d *Desk) AuditLog(ctx context.Context, who Caller, page Page) (*AuditLog, error) {
	before, limit, err := page.bounds()
	if err = cmp.Or(who.Check(ToAdminister), err); err != nil {
		return nil, err
	}
	events, err := d.store.Read(ctx).EventsOf(0, before, limit+1)
	if len(events) > limit {
		return &AuditLog{events[:limit], strconv.FormatInt(events[limit-1].Place, 10)}, err
	}
	return &AuditLog{Events: events}, err
}

// Audit adds to the audit log something that the caller did.
func (d *Desk) Audit(ctx context.Context, who Caller, kind, note string) error {
	if err := who.Check(ToRank); err != nil {
		return err
	}
	return d.store.Write(ctx, func(tx *store.Tx) error { return d.settings.Load().audit(tx, who, store.Event{Kind: kind, Note: note}) })
}

func (s *settings) audit(tx *store.Tx, who Caller, event store.Event) error {
	event.Actor, event.At, event.Logged = who.Name, now(), now()
	s.eraser().event(&event)
	_, err := tx.Log(event, nil)
	return err
}
