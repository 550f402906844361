package dispatch

import (
	"cmp"
	"slices"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// Stage is where a ticket stands in the dispatch loop.
type Stage string

// The stages. Waiting, InFallback and Escalated need a dispatcher.
const (
	Waiting    Stage = "waiting"
	Assigned   Stage = "assigned" // and not yet accepted, so that it can time out
	Accepted   Stage = "accepted"
	InFallback Stage = "fallback"
	Escalated  Stage = "escalated"
	Done       Stage = "done"
)

// Case is a ticket with the state of its dispatch.
type Case struct {
	ticket.Ticket
	// Expert has the ticket, or resolved it.
	Expert string `json:"expert,omitempty"`
	Stage  Stage  `json:"stage" enum:"waiting,assigned,accepted,fallback,escalated,done"`
	// Decision is the newest.
	Decision *Decision `json:"decision,omitempty"`
	First    *First    `json:"first,omitempty"`
	// Unconfirmed names those on the route whom only the service chose.
	Unconfirmed []string  `json:"unconfirmed,omitempty"`
	TimesOut    time.Time `json:"times_out,omitzero"`
	Escalates   time.Time `json:"escalates,omitzero"`
	// Opened is when the SLA began to run. It is zero for history, and once the ticket has escalated.
	Opened time.Time `json:"opened,omitzero"`
	// Round is the length that the route had when the ticket was last reopened.
	Round int `json:"round,omitempty"`
	// Seals names confidential teams that the ticket belongs to, whoever has it.
	Seals []string `json:"seals,omitempty"`
	Seen  Seen     `json:"seen,omitzero"`
	// The service only advises on a ticket that is part of a tracker's Backlog, or whose assignment it has TakenBack.
	Backlog   bool    `json:"backlog,omitempty"`
	TakenBack bool    `json:"taken_back,omitempty"`
	Episode   Episode `json:"episode,omitzero"`
}

// First is what the service made of a ticket before anyone had it. It is scored at resolution.
type First struct {
	Model int64 `json:"model"`
	// Guess is the model's own first choice; Choice is the person or team after roster and rules.
	Guess       string  `json:"guess"`
	Choice      string  `json:"choice"`
	Probability float64 `json:"probability"`
	Safe        bool    `json:"safe,omitempty"`
	Assigned    bool    `json:"assigned,omitempty"`
}

// Tried lists who has passed the ticket on since it was last opened.
func (c *Case) Tried(cause Cause) []ticket.Hop {
	hops := c.Route[min(c.Round, len(c.Route)):]
	if cause != Bounced && c.Expert != "" && len(hops) > 0 {
		return hops[:len(hops)-1]
	}
	return hops
}

// ToRank is the ticket as a model should see it.
func (c *Case) ToRank(cause Cause) ticket.Filed {
	filed := c.AsFiled()
	filed.Route = c.Tried(cause)
	return filed
}

// Evidence is the ticket as a model may learn it: without the service's own unconfirmed picks,
// and under the roster's names.
func (d *Directory) Evidence(c *Case) ticket.Ticket {
	t := c.Ticket
	t.Route, t.Reporter, t.Resolver = nil, d.Canonical(t.Reporter), d.Canonical(t.Resolver)
	for _, hop := range c.Route {
		if !has(c.Unconfirmed, hop.Expert) {
			hop.Expert = d.Canonical(hop.Expert)
			t.Route = append(t.Route, hop)
		}
	}
	return t
}

// Due is when the ticket next needs attention without anyone asking. It is zero for never.
func (c *Case) Due() time.Time {
	if c.TimesOut.IsZero() || !c.Escalates.IsZero() && c.Escalates.Before(c.TimesOut) {
		return c.Escalates
	}
	return c.TimesOut
}

// Follow carries out the answer to a question.
func (s *Setup) Follow(q Question, d Decision) {
	c := q.Case
	if len(q.Ranking.Experts) > 0 && (q.Cause == Filed || len(c.Route) == 0) {
		c.First = &First{d.Model, q.Ranking.Experts[0].Expert, cmp.Or(d.Team, d.Expert), d.Probability, d.Safe, d.Action == Assign}
	}
	c.Decision = &d
	if !c.Opened.IsZero() {
		c.Escalates = s.Policy.escalation(&c.Ticket, c.Opened)
	}
	if c.Expert != "" && q.Cause != Bounced {
		return // advice on a ticket that stays where it is
	}
	c.Seals = d.Seals
	switch {
	case d.Action == Assign:
		c.pass(d.Expert, q.Now)
		c.Expert, c.Stage, c.TimesOut = d.Expert, Assigned, s.timeout(c, q.Now)
	case d.Action == Fallback:
		c.Stage = InFallback
	case c.Stage != Escalated:
		c.Stage = Waiting
	}
}

// pass adds a hop that no person has vouched for.
func (c *Case) pass(expert string, at time.Time) {
	if !c.onRoute(0, expert) {
		c.Unconfirmed = union(c.Unconfirmed, expert)
	}
	c.Route = append(slices.Clip(c.Route), ticket.Hop{Expert: expert, At: at})
}

func (c *Case) onRoute(from int, expert string) bool {
	return slices.ContainsFunc(c.Route[min(from, len(c.Route)):], func(hop ticket.Hop) bool { return same(hop.Expert, expert) })
}

// Owner is whoever has the ticket, or had it last.
func (c *Case) Owner() string {
	if c.Expert == "" && len(c.Route) > 0 {
		return c.Route[len(c.Route)-1].Expert
	}
	return c.Expert
}

// Concerns is whoever has the ticket or, if nobody does, whom the newest decision chose. Their mode governs its clocks.
func (c *Case) Concerns() string {
	if c.Decision == nil {
		return c.Expert
	}
	return cmp.Or(c.Expert, c.Decision.Team, c.Decision.Expert)
}

func (s *Setup) timeout(c *Case, now time.Time) time.Time {
	if timeout, _ := s.Policy.clocks(&c.Ticket); timeout > 0 {
		return now.Add(timeout)
	}
	return time.Time{}
}
