package backtest

import (
	"slices"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// Dispatch compares the model's first choices with the desk's own, on tickets that were really dispatched.
type Dispatch struct {
	// All covers those tickets, and Safe the ones among them that the model would have assigned.
	All, Safe Duel
	// Top3 sets the model's first three against the desk's one choice.
	Top3 Duel
	// Excluded counts the tested tickets that were not dispatched.
	Excluded int
}

// Known reports whether the history shows how the desk's dispatchers did.
func (d Dispatch) Known() bool { return d.All.Model.Of > 0 }

// WasDispatched is false for a ticket whose assignment is undated or was stamped on as it was closed:
// that records who resolved it, not who anyone thought would.
func WasDispatched(t *ticket.Ticket) bool {
	return len(t.Route) > 0 && !t.Route[0].At.IsZero() && t.ResolvedAt().Sub(t.Route[0].At) > time.Minute
}

func compareDispatchers(history []ticket.Ticket, outcomes []Outcome) Dispatch {
	// An export that keeps only the last assignee would make any dispatcher look perfect.
	hasRoutes := slices.ContainsFunc(history, func(t ticket.Ticket) bool { return firstBounce(&t) != nil })
	var d Dispatch
	for _, o := range outcomes {
		if !hasRoutes || !WasDispatched(o.Ticket) {
			d.Excluded++
			continue
		}
		desk := o.Ticket.Route[0].Expert == o.Ticket.Resolver
		d.Top3.count(o.Within(3), desk)
		if d.All.count(o.Right(), desk); o.Safe {
			d.Safe.count(o.Right(), desk)
		}
	}
	return d
}

// FirstLine sets apart an expert who resolves so much that being right about them impresses nobody.
type FirstLine struct {
	// Own holds their tickets, and Beyond everyone else's.
	Own, Beyond Group
	// Chosen counts, of the tickets that were safe to assign, those that would have gone to them.
	Chosen Rate
	// Dispatch compares with the desk's first choice on the tickets beyond. Escalation is kinder
	// to the desk: where such a ticket went to the first line, it takes the next expert instead.
	Dispatch, Escalation Duel
}

func setFirstLineApart(busiest Group, outcomes, baseline []Outcome, dispatchKnown bool) *FirstLine {
	const largeShare = 0.25
	if share := float64(busiest.Right.Of) / float64(len(outcomes)); share < largeShare || share == 1 {
		return nil
	}
	f := &FirstLine{Own: busiest}
	for i, o := range outcomes {
		if o.Safe {
			f.Chosen.Count(o.Choice == busiest.Name)
		}
		t := o.Ticket
		if t.Resolver == busiest.Name {
			continue
		}
		f.Beyond.count(&o, &baseline[i])
		if dispatchKnown && WasDispatched(t) {
			beyond := slices.IndexFunc(t.Route, func(hop ticket.Hop) bool { return hop.Expert != busiest.Name })
			f.Dispatch.count(o.Right(), t.Route[0].Expert == t.Resolver)
			f.Escalation.count(o.Right(), beyond >= 0 && t.Route[beyond].Expert == t.Resolver)
		}
	}
	return f
}
