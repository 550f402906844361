package desk

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

const (
	// maxMeasured outcomes are read for one report. Of more, an even sample is taken.
	maxMeasured  = 5000
	maxPerformed = 50_000
	// A report has up to mostPeriods, of at least fewestInPeriod tickets, and lists of up to mostListed.
	mostPeriods, fewestInPeriod, mostListed = 12, 40, 10
)

// Period sums up a run of resolved tickets.
type Period struct {
	// From and To are zero without dates.
	From, To time.Time
	Tickets  int
	// Suggestion counts the service's right first choices, Safe those that it was sure enough of, and Assigned those that it acted on.
	Suggestion, Safe, Assigned backtest.Rate
	// FirstHop counts the dispatched tickets that their first expert resolved, and Steps all their experts.
	FirstHop backtest.Rate
	Steps    int
}

// MeanSteps is the number of experts that a dispatched ticket went through.
func (p Period) MeanSteps() float64 { return float64(p.Steps) / float64(max(p.FirstHop.Of, 1)) }

// Disagreements covers the tickets that a person first gave to someone other than the suggestion.
type Disagreements struct {
	// Agreed counts the other tickets that a person placed.
	Agreed, Service, Person, Neither int
	Newest                           []Disagreement
}

// Disagreement is one such ticket. Hit says that the suggestion was right, and PersonRight that the person was.
type Disagreement struct {
	store.Outcome
	PersonRight bool
}

// Bounce is a hand-over that keeps coming back.
type Bounce struct {
	From, To string
	Tickets  int
}

// Performance says how dispatching has gone.
type Performance struct {
	// Period covers all the Periods. Its tickets are one in Every of those asked for.
	Period
	Every         int
	Periods       []Period
	Disagreements Disagreements
	Bounces       []Bounce
}

// Performance measures the newest resolved tickets that the caller may see.
func (d *Desk) Performance(ctx context.Context, who Caller, newest int) (*Performance, error) {
	r := d.store.Read(ctx)
	newest, err := r.Resolved(min(newest, maxPerformed))
	if err = cmp.Or(who.Check(ToView), err); err != nil {
		return nil, err
	}
	s, p := d.settings.Load(), &Performance{Every: max(1, (newest+maxMeasured-1)/maxMeasured)}
	outcomes, err := r.SampleOutcomes(newest, p.Every)
	outcomes = s.visibleOutcomes(who, outcomes)
	// An export that keeps only the last assignee would make any dispatcher look perfect.
	hasRoutes := slices.ContainsFunc(outcomes, func(o store.Outcome) bool { return o.First == nil && len(o.Route) > 1 })
	p.Periods = make([]Period, min(max(len(outcomes)/fewestInPeriod, 1), mostPeriods))
	bounces := map[Bounce]int{}
	for i, o := range outcomes {
		route := s.travelled(&o)
		if o.First == nil && !hasRoutes {
			route = nil
		}
		firstHop := len(route) > 0 && s.Covers(route[0], o.Resolver)
		p.count(&o, len(route), firstHop)
		p.Periods[(len(outcomes)-1-i)*len(p.Periods)/len(outcomes)].count(&o, len(route), firstHop)
		p.Disagreements.count(s, &o)
		for hop := 1; hop < len(route); hop++ {
			if !s.Covers(route[hop-1], route[hop]) && !s.forgotten.Has(route[hop-1]) && !s.forgotten.Has(route[hop]) {
				bounces[Bounce{From: route[hop-1], To: route[hop]}]++
			}
		}
	}
	p.Bounces = commonest(bounces)
	return p, err
}

// picked is the first expert whom a person chose before the ticket was closed.
func (s *settings) picked(c *dispatch.Case) string {
	t := s.Evidence(c)
	if backtest.WasDispatched(&t) || c.First != nil && len(t.Route) > 0 && t.Route[0].At.Before(t.ResolvedAt()) {
		return t.Route[0].Expert
	}
	return ""
}

// travelled lists who really had a ticket, which a suggestion that a dispatcher turned down never did.
// It is empty for a ticket that nobody dispatched.
func (s *settings) travelled(o *store.Outcome) []string {
	route := o.Route
	if o.First == nil || !o.First.Assigned {
		start := slices.Index(route, o.Picked)
		if start < 0 {
			return nil
		}
		route = route[start:]
	}
	if len(route) > 0 && !s.Covers(route[len(route)-1], o.Resolver) {
		route = append(slices.Clip(route), o.Resolver)
	}
	return route
}

// count takes outcomes newest first.
func (p *Period) count(o *store.Outcome, steps int, firstHop bool) {
	p.Tickets, p.Steps = p.Tickets+1, p.Steps+steps
	p.From, p.To = cmp.Or(o.Resolved, p.From), cmp.Or(p.To, o.Resolved)
	if steps > 0 {
		p.FirstHop.Count(firstHop)
	}
	if o.First != nil {
		p.Suggestion.Count(o.Hit)
		p.Safe.Count(o.First.Safe)
		p.Assigned.Count(o.First.Assigned)
	}
}

func (d *Disagreements) count(s *settings, o *store.Outcome) {
	if o.First == nil || o.First.Choice == "" || o.First.Assigned || o.Picked == "" {
		return
	}
	personRight := s.Covers(o.Picked, o.Resolver)
	switch {
	case s.Covers(o.First.Choice, o.Picked) || s.Covers(o.Picked, o.First.Choice):
		d.Agreed++
		return
	case personRight:
		d.Person++
	case o.Hit:
		d.Service++
	default:
		d.Neither++
	}
	if len(d.Newest) < mostListed && !slices.ContainsFunc([]string{o.First.Choice, o.Picked, o.Resolver}, s.forgotten.Has) {
		d.Newest = append(d.Newest, Disagreement{*o, personRight})
	}
}

func commonest(counts map[Bounce]int) (list []Bounce) {
	for bounce, count := range counts {
		if bounce.Tickets = count; count > 1 {
			list = append(list, bounce)
		}
	}
	slices.SortFunc(list, func(a, b Bounce) int {
		return cmp.Or(b.Tickets-a.Tickets, cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	return list[:min(len(list), mostListed)]
}

// SafeShares gives, for each precision, the share of tickets that the active model expects to be sure
// enough of. It is empty if there is no model, or one that does not measure its precision.
func (d *Desk) SafeShares(who Caller, precisions []float64) ([]float64, error) {
	m := d.model.Load()
	if err := who.Check(ToView); err != nil || m == nil {
		return nil, err
	}
	var shares []float64
	for _, precision := range precisions {
		if share, err := m.SafeShare(precision); err == nil {
			shares = append(shares, share)
		}
	}
	return shares, nil
}
