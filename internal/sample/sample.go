// Package sample makes up an IT desk: its people, and a history of their tickets.
// It serves demonstrations, tests and timings. Accuracy on it says nothing about real desks.
package sample

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// The size of a desk for which none is stated, and the largest.
const (
	DefaultTickets = 5000
	DefaultExperts = 24
	MaxExperts     = 100_000
)

// IDPrefix marks every ticket as made up.
const IDPrefix = "SAMPLE-"

// Options describe a desk. The zero value gives the defaults, and equal options give equal desks.
type Options struct {
	Tickets, Experts int
	Seed             uint64
	// End is the moment at which the history is exported; 1 March 2026 by default.
	End time.Time
}

// Desk is a made-up help desk.
type Desk struct {
	options   Options
	book      *phraseBook
	calendar  calendar
	people    []Person
	divisions []division
}

// New makes up a desk's people. Its tickets are made as they are read, so their number costs no memory.
func New(options Options) *Desk {
	options.Tickets = cmp.Or(options.Tickets, DefaultTickets)
	options.Experts = cmp.Or(options.Experts, DefaultExperts)
	if options.End.IsZero() {
		options.End = time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)
	}
	d := &Desk{options: options, book: phrases(), calendar: newCalendar(options.End, options.Tickets)}
	d.hire(rand.New(rand.NewPCG(options.Seed, 0)))
	return d
}

// History returns all the tickets of a desk.
func History(options Options) []ticket.Ticket { return slices.Collect(New(options).Tickets()) }

// People lists the experts, with those who have left.
func (d *Desk) People() []Person { return slices.Clone(d.people) }

// Tickets gives the history in filing order.
func (d *Desk) Tickets() iter.Seq[ticket.Ticket] {
	return func(yield func(ticket.Ticket) bool) {
		random := rand.New(rand.NewPCG(d.options.Seed, 1))
		for i := range d.options.Tickets {
			created := d.calendar.at((float64(i) + random.Float64()) / float64(d.options.Tickets))
			t := d.story(random, i, created)
			if !yield(t.AsOf(d.options.End)) {
				return
			}
		}
	}
}

// Later makes up the nth ticket (from 0) after the history, filed at the given moment,
// with all that is going to happen to it.
func (d *Desk) Later(n int, created time.Time) ticket.Ticket {
	return d.story(rand.New(rand.NewPCG(d.options.Seed, 2+uint64(n))), d.options.Tickets+n, created)
}

func id(i int) string { return fmt.Sprintf("%s%06d", IDPrefix, i+1) }
