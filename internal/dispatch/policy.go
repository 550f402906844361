package dispatch

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// Mode says how far the service may go by itself.
type Mode string

// The modes of a desk or a team.
const (
	ModeSuggest Mode = "suggest"
	ModeAuto    Mode = "auto"
	ModePaused  Mode = "paused"
)

// Policy is how a desk wants its tickets dispatched.
type Policy struct {
	Mode Mode `json:"mode" enum:"suggest,auto,paused"`
	// TeamModes override Mode, unless the whole desk is paused.
	TeamModes map[string]Mode `json:"team_modes,omitempty"`
	// Precision is the share of automatic assignments that must be right.
	Precision float64 `json:"precision"`
	// Holdout is the share of safe tickets that auto mode leaves to people, to measure itself.
	Holdout float64 `json:"holdout"`
	// GoOn lets auto mode assign the next expert after a bounce, however unsure it is.
	GoOn    bool `json:"go_on"`
	MaxHops int  `json:"max_hops"`
	// Fallback names the queue for tickets that nobody took.
	Fallback string `json:"fallback"`
	// InactiveAfter is how long after their last resolution someone is still assigned automatically.
	InactiveAfter Duration `json:"inactive_after"`
	// Timeout and SLA hold for tickets that match none of Priorities. Zero means none.
	Timeout    Duration   `json:"timeout"`
	SLA        Duration   `json:"sla"`
	Priorities []Priority `json:"priorities"`
	// EscalateAt is the share of its time to the deadline after which an open ticket escalates.
	EscalateAt float64 `json:"escalate_at"`
	EscalateTo string  `json:"escalate_to,omitempty"`
}

// Priority sets the clocks of tickets whose priority or severity holds one of the words in Match.
type Priority struct {
	Match   []Label  `json:"match"`
	Timeout Duration `json:"timeout,omitempty"`
	SLA     Duration `json:"sla,omitempty"`
}

// Label is a priority's name, which may be written as a number.
type Label string

// UnmarshalJSON implements [json.Unmarshaler].
func (l *Label) UnmarshalJSON(text []byte) error {
	if _, err := strconv.Atoi(string(text)); err == nil {
		*l = Label(text)
		return nil
	}
	return json.Unmarshal(text, (*string)(l))
}

// DefaultPolicy changes nothing outside the service.
func DefaultPolicy() Policy {
	return Policy{
		Mode: ModeSuggest, Precision: 0.8, Holdout: 0.05, MaxHops: 5, Fallback: "fallback",
		InactiveAfter: 90 * Day, Timeout: Duration(4 * time.Hour), EscalateAt: 0.8,
		Priorities: []Priority{
			{Match: []Label{"critical", "blocker", "highest", "urgent", "disaster", "p0", "p1", "1"}, Timeout: Duration(15 * time.Minute)},
			{Match: []Label{"high", "major", "p2", "2"}, Timeout: Duration(time.Hour)},
			{Match: []Label{"low", "lowest", "minor", "trivial", "p4", "p5", "4", "5"}, Timeout: Day},
		},
	}
}

// With returns the policy with some settings replaced, which go by their JSON names, and checks it.
// A nil value stands for the default.
func (p Policy) With(changes map[string]any) (changed Policy, err error) {
	var all, defaults map[string]any
	if err := errors.Join(convert(p, &all), convert(DefaultPolicy(), &defaults)); err != nil {
		return changed, err
	}
	for name, value := range changes {
		if all[name] = value; value == nil {
			all[name] = defaults[name]
		}
	}
	if err := convert(all, &changed); errors.Is(err, ErrInvalid) {
		return changed, err
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return changed, invalid("the dispatch policy: %s takes no %s", wrong.Field, wrong.Value)
	} else if err != nil {
		return changed, invalid("the dispatch policy: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return changed, changed.Check()
}

func convert(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(to)
}

// Check names the first setting that cannot be right.
func (p *Policy) Check() error {
	modes := []Mode{ModeSuggest, ModeAuto, ModePaused}
	for team, mode := range p.TeamModes {
		if err := CheckName("a team's name", team); err != nil {
			return err
		}
		if !slices.Contains(modes, mode) {
			return invalid("the mode of team %q must be suggest, auto or paused, not %q", team, mode)
		}
	}
	switch {
	case !slices.Contains(modes, p.Mode):
		return invalid("mode must be suggest, auto or paused, not %q", p.Mode)
	case !(p.Precision > 0 && p.Precision <= 1):
		return invalid("precision must be above 0 and at most 1, not %g", p.Precision)
	case !(p.Holdout >= 0 && p.Holdout <= 1):
		return invalid("holdout must be from 0 to 1, not %g", p.Holdout)
	case !(p.EscalateAt > 0 && p.EscalateAt <= 1):
		return invalid("escalate_at must be above 0 and at most 1, not %g", p.EscalateAt)
	case p.MaxHops < 1 || p.MaxHops > 100:
		return invalid("max_hops must be from 1 to 100, not %d", p.MaxHops)
	case slices.ContainsFunc(p.Priorities, func(p Priority) bool { return len(p.Match) == 0 }):
		return invalid("each of priorities needs words to match")
	}
	return CheckName("fallback", p.Fallback)
}

// clocks returns the time-out and the SLA that apply to a ticket.
func (p *Policy) clocks(t *ticket.Ticket) (timeout, sla time.Duration) {
	words := newWording(cmp.Or(field(t, "priority"), field(t, "severity")))
	for _, priority := range p.Priorities {
		if slices.ContainsFunc(priority.Match, func(l Label) bool { return words.holds(string(l)) }) {
			return time.Duration(cmp.Or(priority.Timeout, p.Timeout)), time.Duration(cmp.Or(priority.SLA, p.SLA))
		}
	}
	return time.Duration(p.Timeout), time.Duration(p.SLA)
}

// escalation is when a ticket comes near its deadline: that of its "due" field, or else its SLA's.
func (p *Policy) escalation(t *ticket.Ticket, from time.Time) time.Time {
	_, allowed := p.clocks(t)
	if due, err := time.Parse(time.RFC3339, field(t, "due")); err == nil {
		allowed = max(due.Sub(from), 1)
	}
	if allowed == 0 {
		return time.Time{}
	}
	return from.Add(time.Duration(p.EscalateAt * float64(allowed)))
}

func field(t *ticket.Ticket, name string) string {
	if value, ok := t.Fields[name]; ok {
		return value
	}
	for key, value := range t.Fields {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
