package dispatch

import (
	"time"

	"github.com/firsthop/firsthop"
)

// Action is what the service decided to do with a ticket.
type Action string

// The actions. Only Assign gives the ticket to anyone.
const (
	Assign   Action = "assign"
	Suggest  Action = "suggest"
	Fallback Action = "fallback"
	Escalate Action = "escalate"
	Hold     Action = "hold" // paused, or nothing to go on
)

// Decision is the service's answer for a ticket at one moment, with its grounds. It holds no ticket text.
type Decision struct {
	At     time.Time `json:"at"`
	Action Action    `json:"action" enum:"assign,suggest,fallback,escalate,hold"`
	// Expert is the person, team or queue that was chosen.
	Expert string `json:"expert,omitempty"`
	// Team is set where a team was chosen. Expert is then the team, or whoever is on call for it.
	Team        string  `json:"team,omitempty"`
	Probability float64 `json:"probability,omitempty"`
	Reason      string  `json:"reason"`
	Mode        Mode    `json:"mode"`
	Rule        string  `json:"rule,omitempty"`
	Model       int64   `json:"model,omitempty"`
	Threshold   float64 `json:"threshold,omitempty"`
	// Safe says that the model's choice met the target precision, whatever was then done.
	Safe       bool        `json:"safe,omitempty"`
	Unfamiliar bool        `json:"unfamiliar,omitempty"`
	Experts    []Candidate `json:"experts"`
	Skipped    []Skip      `json:"skipped,omitempty"`
	// Seals names the confidential teams that the ticket seems to be meant for.
	Seals []string `json:"seals,omitempty"`
}

// Candidate is an expert who could take the ticket.
type Candidate struct {
	firsthop.Candidate
	// Basis is set where the roster or a rule placed them, and not the model.
	Basis string `json:"basis,omitempty"`
	// own is the model's probability, before any that a newcomer borrows.
	own float64
}

// Skip is an expert who was passed over.
type Skip struct {
	Expert      string  `json:"expert"`
	Probability float64 `json:"probability"`
	Reason      string  `json:"reason"`
}

// Cause is why a decision is needed.
type Cause uint8

// The causes of a decision.
const (
	Filed Cause = iota
	Edited
	Bounced // declined, not accepted in time, or reopened
)

// Workload tells what experts are doing. It takes all spellings of one name.
type Workload interface {
	// Open counts their open tickets, and may stop at limit.
	Open(names []string, limit int) int
	// Resolved counts the tickets that they resolved, and may stop at limit.
	Resolved(names []string, limit int) int
	// Idle is the time from their last resolution to the desk's last. It is zero where unknown.
	Idle(names []string) time.Duration
}

// Question is all that a decision depends on, beside the [Setup].
type Question struct {
	Case  *Case
	Cause Cause
	Now   time.Time
	// Ranking lists as many as [Setup.Depth] says, by the model with the number Model. Both are zero if there is none yet.
	Ranking   firsthop.Ranking
	Model     int64
	Threshold float64
	// Top is the number of candidates to list; 0 lists all.
	Top  int
	Work Workload
	// Demoted says that live precision has fallen, so that auto mode must suggest.
	Demoted bool
}
