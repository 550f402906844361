package dispatch

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/firsthop/firsthop"
)

const (
	// settledAfter is the number of resolutions after which a newcomer is left to the model.
	settledAfter = 20
	// maxSkipped bounds the record of who was passed over.
	maxSkipped = 20
)

// inquiry is the work on one question.
type inquiry struct {
	*Setup
	Question
	words func() wording
	rules []*Rule // that match
	tried []string
	pool  []Candidate // everyone, best first
}

func (s *Setup) inquire(q Question) *inquiry {
	in := &inquiry{Setup: s, Question: q}
	in.words = sync.OnceValue(func() wording { return newWording(q.Case.Title + "\n" + q.Case.Description) })
	for i := range s.Rules {
		if s.Rules[i].matches(&q.Case.Ticket, in.words) {
			in.rules = append(in.rules, &s.Rules[i])
		}
	}
	for _, hop := range q.Case.Tried(q.Cause) {
		in.tried = append(in.tried, s.Canonical(hop.Expert))
	}
	in.mergeAliases()
	in.placeNewcomers()
	slices.SortStableFunc(in.pool, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	return in
}

func (in *inquiry) mergeAliases() {
	in.pool = make([]Candidate, 0, len(in.Ranking.Experts))
	places := map[*entry]int{}
	for _, c := range in.Ranking.Experts {
		if e := in.entries[Key(c.Expert)]; e != nil {
			if i, seen := places[e]; seen {
				in.pool[i].Probability += c.Probability
				in.pool[i].own += c.Probability
				continue
			}
			places[e], c.Expert = len(in.pool), e.Name
		}
		in.pool = append(in.pool, Candidate{Candidate: c, own: c.Probability})
	}
}

// placeNewcomers lends a probability to those whom the model has hardly seen. Someone like Ana
// gets half of hers, and all of it while she cannot take the ticket.
func (in *inquiry) placeNewcomers() {
	for _, p := range in.Roster.People {
		var lent float64
		var basis string
		if p.Like != "" {
			like := in.Canonical(p.Like)
			lent, basis = in.candidate(like).own, "like "+like
			if lent > 0 && in.obstacle(like) == "" {
				lent /= 2
			}
		}
		skills := slices.DeleteFunc(slices.Clone(p.Skills), func(s string) bool { return !in.words().holds(s) })
		if bySkill := 1 - math.Pow(0.7, float64(len(skills))); bySkill > lent {
			lent, basis = bySkill, "knows "+strings.Join(skills, ", ")
		}
		if lent == 0 || in.Work.Resolved(in.Spellings(p.Name), settledAfter) >= settledAfter {
			continue
		}
		if c := in.candidate(p.Name); lent > c.own {
			c.Probability, c.Basis = lent, basis
			in.pool = append(in.without(p.Name), c)
		}
	}
}

// candidate finds someone in the pool, or makes them a candidate without a chance.
func (in *inquiry) candidate(name string) Candidate {
	if i := slices.IndexFunc(in.pool, func(c Candidate) bool { return strings.EqualFold(c.Expert, name) }); i >= 0 {
		return in.pool[i]
	}
	return Candidate{Expert: name}
}

func (in *inquiry) without(name string) []Candidate {
	return slices.DeleteFunc(in.pool, func(c Candidate) bool { return strings.EqualFold(c.Expert, name) })
}

// obstacle says why someone cannot be given the ticket, and is empty if they can.
func (in *inquiry) obstacle(name string) string {
	for _, rule := range in.rules {
		if slices.ContainsFunc(rule.Exclude, func(group string) bool { return in.Covers(group, name) }) {
			return fmt.Sprintf("is excluded by rule %q", rule.Name)
		}
	}
	if has(in.tried, name) {
		return "has been tried"
	}
	e := in.entries[Key(name)]
	if e == nil {
		return ""
	}
	if away := in.Away(name, in.Now); away != "" {
		return away
	}
	if e.MaxOpen > 0 && !same(name, in.Case.Expert) && in.Work.Open(in.Spellings(name), e.MaxOpen) >= e.MaxOpen {
		return fmt.Sprintf("is at the cap of %d open tickets", e.MaxOpen)
	}
	return ""
}

// shortlist moves whoever the rules pin to the front, and walks down the pool until it has enough.
func (in *inquiry) shortlist(d *Decision) {
	for _, rule := range slices.Backward(in.rules) {
		if rule.Pin != "" {
			pinned := in.candidate(in.Canonical(rule.Pin))
			pinned.Basis = pinnedBy(rule)
			in.pool = slices.Insert(in.without(pinned.Expert), 0, pinned)
		}
	}
	d.Experts = []Candidate{}
	for _, c := range in.pool {
		if in.Top > 0 && len(d.Experts) == in.Top {
			break
		}
		if reason := in.obstacle(c.Expert); reason == "" {
			d.Experts = append(d.Experts, c)
		} else if len(d.Skipped) < maxSkipped {
			d.Skipped = append(d.Skipped, Skip{c.Expert, c.Probability, reason})
		}
	}
}

// knows reports whether a name is on the roster, in the model or among the resolvers.
func (in *inquiry) knows(name string) bool {
	return in.entries[Key(name)] != nil ||
		slices.ContainsFunc(in.Ranking.Experts, func(c firsthop.Candidate) bool { return same(c.Expert, name) }) ||
		in.Work.Resolved([]string{name}, 1) > 0
}

func pinnedBy(rule *Rule) string { return fmt.Sprintf("pinned by rule %q", rule.Name) }

// teamChances sums the model's probabilities by team.
func (in *inquiry) teamChances() map[*entry]float64 {
	chances := map[*entry]float64{}
	if len(in.Roster.Teams) == 0 {
		return chances
	}
	for _, c := range in.pool {
		if e := in.entries[Key(c.Expert)]; e != nil && !has(in.tried, c.Expert) {
			for _, team := range e.teams {
				chances[team] += c.own
			}
		}
	}
	return chances
}
