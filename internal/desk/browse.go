package desk

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

const (
	defaultPage = 50
	// MaxPage is the most items on a page.
	MaxPage = 1000
	// A page ends early once its tickets take maxPageBytes.
	maxPageBytes = 8 << 20
	// maxHidden bounds the confidential tickets that one page passes over.
	maxHidden = 2000
	// maxHistory bounds the events shown with a ticket.
	maxHistory = 1000
	maxSearch  = 1000
)

// Page asks for part of a list, the newest first. The zero value asks for its start.
type Page struct {
	// Cursor is the Next of the page before.
	Cursor string
	Limit  int
}

func (p Page) bounds() (before int64, limit int, err error) {
	before = math.MaxInt64
	if p.Cursor != "" {
		if before, err = strconv.ParseInt(p.Cursor, 10, 64); err != nil {
			return 0, 0, invalid("the cursor is not one that a page gave")
		}
	}
	if p.Limit < 0 || p.Limit > MaxPage {
		return 0, 0, invalid("limit must be from 1 to %d", MaxPage)
	}
	return before, cmp.Or(p.Limit, defaultPage), nil
}

// Query picks tickets. An empty field picks all.
type Query struct {
	Page
	Status ticket.Status
	Stages []dispatch.Stage
	// Expert has the ticket, or resolved it.
	Expert string
	// Words must all be in the ticket's id, text, fields or notes.
	Words string
}

// Tickets is a page of tickets, in the order of their arrival, the newest first.
type Tickets struct {
	Tickets []store.Record `json:"tickets"`
	// Next is empty on the last page. A page before that may be short.
	Next string `json:"next,omitempty"`
}

// Tickets lists and searches the tickets that the caller may see.
func (d *Desk) Tickets(ctx context.Context, who Caller, q Query) (*Tickets, error) {
	before, limit, err := q.bounds()
	if err = cmp.Or(who.Check(ToView), err); err != nil {
		return nil, err
	}
	s, filter := d.settings.Load(), store.Filter{Status: q.Status, Stages: q.Stages, Words: q.Words}
	if len(q.Words) > maxSearch {
		return nil, invalid("a search is at most %d bytes long", maxSearch)
	}
	if q.Expert != "" {
		if err := dispatch.CheckName("expert", q.Expert); err != nil {
			return nil, err
		}
		filter.Spellings = s.Spellings(q.Expert)
	}
	page := &Tickets{Tickets: []store.Record{}}
	hidden, bytes := 0, 0
	for size := limit + 1; ; size = max(size, 500) {
		read := 0
		err = d.store.Read(ctx).Visit(filter, before, size, func(r *store.Record, length int) bool {
			sees := s.sees(who, r)
			if sees && (len(page.Tickets) == limit || bytes >= maxPageBytes) || hidden == maxHidden {
				page.Next = strconv.FormatInt(before, 10)
				return false
			}
			if before, read = r.Number, read+1; sees {
				page.Tickets, bytes = append(page.Tickets, *r), bytes+length
			} else {
				hidden++
			}
			return true
		})
		if err != nil || read < size {
			return page, err
		}
	}
}

// Story is a ticket with what has happened to it in the service, the oldest event first.
type Story struct {
	store.Record
	History []store.Event `json:"history"`
}

// Ticket returns a ticket with its history, which holds every decision.
func (d *Desk) Ticket(ctx context.Context, who Caller, id string) (*Story, error) {
	record, err := d.visible(ctx, who, id)
	if err != nil {
		return nil, err
	}
	// A change takes two places: the ticket's, and then its event's.
	history, err := d.store.Read(ctx).EventsOf(record.Number, record.Place+2, maxHistory)
	slices.Reverse(history)
	return &Story{*record, history}, err
}

func (d *Desk) visible(ctx context.Context, who Caller, id string) (*store.Record, error) {
	if err := cmp.Or(who.Check(ToView), dispatch.CheckName("the ticket's id", id)); err != nil {
		return nil, err
	}
	record, err := d.store.Read(ctx).Ticket(id)
	if errors.Is(err, ErrNotFound) || err == nil && !d.settings.Load().sees(who, record) {
		return nil, notFound("ticket", id)
	}
	return record, err
}
