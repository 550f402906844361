package dispatch

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"
)

// sealAt is the chance of belonging to a confidential team from which a ticket is treated as its own.
const sealAt = 0.25

// Decide chooses who should have a ticket, and whether to give it to them or only say so.
func (s *Setup) Decide(q Question) Decision {
	in := s.inquire(q)
	d := Decision{At: q.Now, Mode: s.Policy.Mode, Model: q.Model, Threshold: q.Threshold, Unfamiliar: q.Ranking.Unfamiliar}
	in.shortlist(&d)
	chances := in.teamChances()
	d.Seals = in.seals(chances)
	if len(d.Experts) > 0 {
		in.choose(&d, chances)
		d.Mode = s.ModeOf(cmp.Or(d.Team, d.Expert))
	}
	d.Action, d.Reason = in.act(&d)
	if d.Action == Fallback {
		d.Expert, d.Team, d.Rule, d.Probability, d.Safe, d.Mode = s.Policy.Fallback, "", "", 0, false, s.Policy.Mode
	}
	return d
}

// Depth is how many experts a ranking must list for a decision with top candidates; 0 means all.
// Only a roster or rules make the rest matter.
func (s *Setup) Depth(c *Case, top int) int {
	if top == 0 || len(s.entries) > 0 || len(s.Rules) > 0 {
		return 0
	}
	return top + len(c.Route)
}

func (in *inquiry) seals(chances map[*entry]float64) []string {
	seals := in.Secrets(in.Case)
	if len(in.pool) > 0 {
		seals = union(seals, in.SecretTeams(in.pool[0].Expert, in.Now)...)
	}
	for _, team := range in.Roster.Teams {
		if team.Confidential && chances[in.entries[Key(team.Name)]] >= sealAt {
			seals = union(seals, team.Name)
		}
	}
	return seals
}

// choose takes the first candidate or, where no person is likely enough, a team that is.
func (in *inquiry) choose(d *Decision, chances map[*entry]float64) {
	first := d.Experts[0]
	d.Expert, d.Probability = first.Expert, first.Probability
	chosen := in.entries[Key(first.Expert)]
	if i := slices.IndexFunc(in.rules, func(r *Rule) bool { return first.Basis == pinnedBy(r) }); i >= 0 {
		d.Rule = in.rules[i].Name
	} else if d.Safe = !d.Unfamiliar && first.own >= in.Threshold; !d.Safe && !d.Unfamiliar {
		if team := in.likelyTeam(chances); team != nil {
			chosen, d.Expert, d.Probability, d.Safe = team, team.Name, min(chances[team], 1), true
		}
	}
	if chosen == nil || chosen.team == nil {
		return
	}
	d.Team = chosen.Name
	for _, person := range chosen.onCall(in.Now) {
		if in.obstacle(person.Name) == "" {
			d.Expert = person.Name
			return
		}
	}
}

// likelyTeam is the smallest team that is likely enough, and has someone to take the ticket.
func (in *inquiry) likelyTeam(chances map[*entry]float64) *entry {
	var best *entry
	for _, t := range in.Roster.Teams {
		team := in.entries[Key(t.Name)]
		if chances[team] < max(in.Threshold, in.Policy.Precision) || best != nil && len(team.members) >= len(best.members) {
			continue
		}
		if in.obstacle(team.Name) == "" && slices.ContainsFunc(team.members, func(m *entry) bool { return in.obstacle(m.Name) == "" }) {
			best = team
		}
	}
	return best
}

// act is the policy: the first case that holds decides.
func (in *inquiry) act(d *Decision) (Action, string) {
	p, c := &in.Policy, in.Case
	bounced := len(in.tried) > 0
	switch {
	case d.Mode == ModePaused:
		return Hold, "dispatching is paused"
	case len(in.tried) >= p.MaxHops:
		return Fallback, fmt.Sprintf("%d experts have been tried, which is the limit", len(in.tried))
	case d.Expert == "" && in.Model == 0:
		return Hold, "there is no model yet: import a history, or resolve a ticket"
	case d.Expert == "":
		return Fallback, "nobody is left to try"
	case c.Expert != "" && (in.Cause != Bounced || !has(c.Unconfirmed, c.Expert)):
		return Suggest, "someone has it, and only a person takes it from them"
	case d.Mode == ModeSuggest:
		return Suggest, "the mode is suggest"
	case c.Backlog:
		return Suggest, "it is older than the connection to its tracker"
	case c.TakenBack:
		return Suggest, "an assignment of it was taken back"
	case slices.ContainsFunc(d.Seals, func(team string) bool { return !in.Covers(team, d.Expert) }):
		return Suggest, "it may belong to a confidential team"
	case bounced && !p.GoOn:
		return Suggest, "it has bounced"
	case d.Rule != "" && !in.knows(d.Expert):
		return Suggest, fmt.Sprintf("rule %q pins a name that is neither on the roster nor in the history", d.Rule)
	case d.Rule != "":
		return Assign, d.Experts[0].Basis
	case in.Demoted:
		return Suggest, "live precision has fallen below the target"
	case d.Team == "" && p.InactiveAfter > 0 && in.Work.Idle(in.Spellings(d.Expert)) > time.Duration(p.InactiveAfter):
		return Suggest, "the first choice has long been inactive"
	case bounced:
		return Assign, "the best of those not yet tried"
	case d.Unfamiliar:
		return Suggest, "it is unlike any ticket in the history"
	case !d.Safe:
		return Suggest, "not sure enough for a precision of " + percent(p.Precision)
	case draw(c.ID) < p.Holdout:
		return Suggest, "left to a person at random, to measure precision"
	}
	return Assign, "sure enough for a precision of " + percent(p.Precision)
}

// ModeOf is the most cautious of the modes set for someone's teams, or else the desk's.
func (s *Setup) ModeOf(name string) Mode {
	caution := []Mode{ModeAuto, ModeSuggest, ModePaused}
	most := -1
	for team, mode := range s.Policy.TeamModes {
		if s.Covers(team, name) {
			most = max(most, slices.Index(caution, mode))
		}
	}
	if most < 0 || s.Policy.Mode == ModePaused {
		return s.Policy.Mode
	}
	return caution[most]
}

// Paused lists every spelling of those whom a team's pause covers.
func (s *Setup) Paused() (names []string) {
	for team, mode := range s.Policy.TeamModes {
		if mode != ModePaused {
			continue
		}
		names = append(names, s.Spellings(team)...)
		if e := s.entries[Key(team)]; e != nil {
			for _, member := range e.members {
				names = append(names, s.Spellings(member.Name)...)
			}
		}
	}
	return names
}

// draw is a ticket's lot between 0 and 1. It comes from the id, so that an edit does not draw again.
func draw(id string) float64 {
	sum := sha256.Sum256([]byte(id))
	return float64(binary.BigEndian.Uint32(sum[:])) / (math.MaxUint32 + 1)
}
