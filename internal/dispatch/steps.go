package dispatch

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// ErrAlready says that a step has been taken before, so that repeating it changes nothing.
var ErrAlready = errors.New("already done")

// Step is something that a person does to a ticket.
type Step struct {
	Expert string    `json:"expert,omitempty"`
	Note   string    `json:"note,omitempty"`
	At     time.Time `json:"at,omitzero"`
}

// Assign gives the ticket to anyone, whatever the roster says. The time-out runs from now.
func (s *Setup) Assign(c *Case, step *Step, now time.Time) error {
	if err := cmp.Or(c.mustBeOpen(), CheckName("expert", step.Expert)); err != nil {
		return err
	}
	if s.holds(c, step.Expert) && !has(c.Unconfirmed, c.Expert) && (c.Stage == Assigned || c.Stage == Accepted) {
		return ErrAlready
	}
	s.give(c, step)
	c.Stage, c.TimesOut = Assigned, s.timeout(c, now)
	return nil
}

// Accept says that the expert, by default the one who has the ticket, is working on it.
func (s *Setup) Accept(c *Case, step *Step, _ time.Time) error {
	step.Expert = cmp.Or(step.Expert, c.Expert)
	if err := cmp.Or(c.mustBeOpen(), CheckName("expert", step.Expert)); err != nil {
		return err
	}
	switch {
	case c.Expert != "" && !s.Covers(c.Expert, step.Expert):
		return Refusal(ErrConflict, "%s has the ticket; assign it to take it from them", c.Expert)
	case c.Stage == Accepted && s.holds(c, step.Expert) && !has(c.Unconfirmed, c.Expert):
		return ErrAlready
	}
	s.give(c, step)
	c.Stage, c.TimesOut = Accepted, time.Time{}
	return nil
}

// Decline takes the ticket from whoever has it or, if nobody does, rules out the suggestion.
func (s *Setup) Decline(c *Case, step *Step, _ time.Time) error {
	step.Expert = cmp.Or(step.Expert, c.Expert)
	if step.Expert == "" && c.Decision != nil && c.Decision.Action == Suggest {
		step.Expert = c.Decision.Expert
	}
	if err := cmp.Or(c.mustBeOpen(), CheckName("expert", step.Expert)); err != nil {
		return err
	}
	switch {
	case c.Expert != "" && s.Covers(c.Expert, step.Expert):
	case c.onRoute(c.Round, step.Expert):
		return ErrAlready
	case c.Expert != "":
		return Refusal(ErrConflict, "%s has the ticket, not %s", c.Expert, step.Expert)
	default: // ruling someone out says nothing of whose it is
		c.Seals = union(s.Secrets(c), s.PossibleSecrets(c)...)
		c.pass(step.Expert, step.At)
	}
	c.note(step)
	c.Expert, c.TimesOut = "", time.Time{}
	return nil
}

// Resolve closes the ticket as the work of the expert, by default the one who has it.
func (s *Setup) Resolve(c *Case, step *Step, _ time.Time) error {
	step.Expert = cmp.Or(step.Expert, c.Expert)
	if c.Status == ticket.Closed && s.holds(c, step.Expert) {
		return ErrAlready
	}
	if err := cmp.Or(c.mustBeOpen(), CheckName("expert", step.Expert)); err != nil {
		return err
	}
	s.give(c, step)
	c.note(step)
	c.Resolver, c.Resolution = step.Expert, step.Note
	c.end(ticket.Closed, step.At)
	return nil
}

// Cancel closes the ticket with no resolver, so that it teaches nothing about who resolves what.
func (s *Setup) Cancel(c *Case, step *Step, _ time.Time) error {
	if c.Status == ticket.Cancelled {
		return ErrAlready
	}
	if err := c.mustBeOpen(); err != nil {
		return err
	}
	c.Expert = ""
	c.end(ticket.Cancelled, step.At)
	return nil
}

// Reopen starts a new round, with the expert if one is named.
func (s *Setup) Reopen(c *Case, step *Step, now time.Time) error {
	if c.Status == ticket.Open {
		return ErrAlready
	}
	c.Seals = s.Secrets(c)
	c.reopen(now)
	c.Escalates = s.Policy.escalation(&c.Ticket, now)
	if step.Expert == "" {
		return nil
	}
	return s.Assign(c, step, now)
}

// Escalate marks a ticket that is near its deadline. It stays with whoever has it.
func (s *Setup) Escalate(c *Case, now time.Time) Decision {
	d := Decision{Experts: []Candidate{}}
	if c.Decision != nil {
		d.Experts, d.Model = c.Decision.Experts, c.Decision.Model
	}
	d.At, d.Action, d.Mode, d.Reason = now, Escalate, s.ModeOf(c.Concerns()), "it is near its deadline"
	d.Expert, d.Seals = cmp.Or(s.Policy.EscalateTo, s.Policy.Fallback), s.Secrets(c)
	c.Decision, c.Stage, c.Opened, c.Escalates = &d, Escalated, time.Time{}, time.Time{}
	return d
}

func (s *Setup) holds(c *Case, expert string) bool {
	return same(s.Canonical(c.Expert), s.Canonical(expert))
}

// give records that a person has placed the ticket.
func (s *Setup) give(c *Case, step *Step) {
	if !s.holds(c, step.Expert) || len(c.Route) == 0 {
		c.Route = append(slices.Clip(c.Route), ticket.Hop{Expert: step.Expert, At: step.At})
	}
	c.Expert, c.Seals = step.Expert, nil
	c.Unconfirmed = slices.DeleteFunc(slices.Clone(c.Unconfirmed), func(name string) bool { return s.holds(c, name) })
}

// note adds what an expert wrote to the last hop.
func (c *Case) note(step *Step) {
	if step.Note != "" && len(c.Route) > 0 {
		c.Route = slices.Clone(c.Route)
		hop := &c.Route[len(c.Route)-1]
		hop.Note, hop.NoteAt = strings.TrimSpace(hop.Note+"\n"+step.Note), step.At
	}
}

func (c *Case) end(status ticket.Status, at time.Time) {
	c.Status, c.Resolved, c.Stage = status, at, Done
	c.TimesOut, c.Escalates, c.Opened = time.Time{}, time.Time{}, time.Time{}
}

func (c *Case) reopen(now time.Time) {
	c.Status, c.Resolved, c.Resolver, c.Resolution = ticket.Open, time.Time{}, "", ""
	c.Expert, c.Stage, c.Round, c.Opened = "", Waiting, len(c.Route), now
}

func (c *Case) mustBeOpen() error {
	if c.Status != ticket.Open {
		return Refusal(ErrConflict, "the ticket is %s; reopen it first", c.Status)
	}
	return nil
}
