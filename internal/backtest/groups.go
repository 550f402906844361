package backtest

import (
	"cmp"
	"maps"
	"slices"
)

// How many rows each list of an analysis has at most.
const (
	mostGroups     = 12
	mostConfusions = 10
	mostMistakes   = 20
)

// Group is the tested tickets of one resolver or type.
type Group struct {
	Name string
	// Others, if above 0, is the number of small groups that this one stands for.
	Others int
	// Right counts right first choices, Top3 resolvers among the first three, and Baseline the baseline's right choices.
	Right, Top3, Baseline Rate
	Automation
}

func (g *Group) count(o, baseline *Outcome) {
	g.Right.Count(o.Right())
	g.Top3.Count(o.Within(3))
	g.Baseline.Count(baseline.Right())
	g.countSafe(o)
}

func byResolver(outcomes, baseline []Outcome) []Group {
	return groupBy(outcomes, baseline, func(o *Outcome) string { return o.Ticket.Resolver })
}

func byType(outcomes, baseline []Outcome) []Group {
	if groups := groupBy(outcomes, baseline, func(o *Outcome) string { return o.Ticket.Type }); len(groups) > 1 {
		return groups
	}
	return nil
}

// groupBy lists the largest groups, and then one for all the rest.
func groupBy(outcomes, baseline []Outcome, key func(*Outcome) string) []Group {
	sizes := map[string]int{}
	for i := range outcomes {
		sizes[key(&outcomes[i])]++
	}
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	var groups []Group
	if len(names) > mostGroups+1 {
		groups = append(make([]Group, mostGroups), Group{Others: len(names) - mostGroups})
		names = names[:mostGroups]
	} else {
		groups = make([]Group, len(names))
	}
	for i, name := range names {
		groups[i].Name = name
	}
	for i := range outcomes {
		place := slices.Index(names, key(&outcomes[i]))
		if place < 0 {
			place = mostGroups
		}
		groups[place].count(&outcomes[i], &baseline[i])
	}
	return groups
}

// Confusion is a mistake that keeps coming back.
type Confusion struct {
	Choice, Resolver string
	// Tickets counts the resolver's tickets that went to the choice.
	Tickets Rate
}

func confusions(outcomes []Outcome) []Confusion {
	counts, resolved := map[[2]string]int{}, map[string]int{}
	for _, o := range outcomes {
		if resolved[o.Ticket.Resolver]++; !o.Right() {
			counts[[2]string{o.Choice, o.Ticket.Resolver}]++
		}
	}
	var list []Confusion
	for pair, count := range counts {
		if count > 1 {
			list = append(list, Confusion{pair[0], pair[1], Rate{count, resolved[pair[1]]}})
		}
	}
	slices.SortFunc(list, func(a, b Confusion) int {
		return cmp.Or(b.Tickets.Hits-a.Tickets.Hits, cmp.Compare(a.Choice, b.Choice), cmp.Compare(a.Resolver, b.Resolver))
	})
	return list[:min(len(list), mostConfusions)]
}

func mistakes(surest []Outcome) []Outcome {
	var wrong []Outcome
	for _, o := range surest {
		if !o.Right() && len(wrong) < mostMistakes {
			wrong = append(wrong, o)
		}
	}
	return wrong
}
