package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/firsthop/firsthop/ticket"
)

// Resolvers lists who resolved the tickets, the busiest first, and gives each one's place in that list.
func Resolvers(resolved []*ticket.Ticket) ([]Expert, map[string]int) {
	var experts []Expert
	place := map[string]int{}
	for _, t := range resolved {
		i, known := place[t.Resolver]
		if !known {
			i, place[t.Resolver] = len(experts), len(experts)
			experts = append(experts, Expert{Name: t.Resolver})
		}
		experts[i].Tickets++
		if at := t.ResolvedAt(); at.After(experts[i].LastResolved) {
			experts[i].LastResolved = at.UTC()
		}
	}
	slices.SortStableFunc(experts, func(a, b Expert) int { return cmp.Compare(b.Tickets, a.Tickets) })
	for i, expert := range experts {
		place[expert.Name] = i
	}
	return experts, place
}

// Softmax ranks experts by their log-odds, one score an expert. It lowers the scores of those in the route,
// and does not ban them: about one bounced ticket in seven goes back to someone who had it.
func Softmax(experts []Expert, scores []float32, route []ticket.Hop, top int) Ranking {
	const demotion = 3
	for i := range experts {
		if slices.ContainsFunc(route, func(hop ticket.Hop) bool { return hop.Expert == experts[i].Name }) {
			scores[i] -= demotion
		}
	}
	highest, total := float64(slices.Max(scores)), 0.0
	for _, score := range scores {
		total += math.Exp(float64(score) - highest)
	}
	best := Best(scores, top)
	candidates := make([]Candidate, len(best))
	for place, i := range best {
		candidates[place] = Candidate{Expert: experts[i].Name, Probability: math.Exp(float64(scores[i])-highest) / total}
	}
	return Ranking{Experts: candidates}
}
