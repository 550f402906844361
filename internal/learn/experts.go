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

// Best returns the places of the top highest scores, best first; all of them if top is 0.
// The earlier place wins a tie.
func Best[Score cmp.Ordered](scores []Score, top int) []int {
	const shortList = 64 // beyond this, sorting everything beats inserting
	if top <= 0 || top >= len(scores) {
		top = len(scores)
	}
	if top > shortList {
		order := make([]int, len(scores))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
		return order[:top]
	}
	best := make([]int, 0, top)
	for i, score := range scores {
		if len(best) < top {
			best = append(best, i)
		} else if score <= scores[best[top-1]] {
			continue
		}
		at := len(best) - 1
		for ; at > 0 && scores[best[at-1]] < score; at-- {
			best[at] = best[at-1]
		}
		best[at] = i
	}
	return best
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
