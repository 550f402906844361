package cnn

import (
	"math"
	"math/rand/v2"
	"slices"
)

// activity knows who was resolving tickets in each period of a history. Negatives are drawn by it, so the
// network learns to tell a resolver from their contemporaries, and not from people who had left or not
// yet joined. What it learns is then relative to those draws, and ranking adds back the newest period's.
type activity struct {
	cumulative [][]float32 // periods x experts
	tickets    int
}

// newActivity takes each ticket's resolver, in filing order. Undated tickets make one period.
func newActivity(resolvers []int, experts int, dated bool) activity {
	const shortest, most = 50, 200
	periods := 1
	if dated {
		periods = min(max(len(resolvers)/shortest, 1), most)
	}
	a := activity{cumulative: make([][]float32, periods), tickets: len(resolvers)}
	counts := make([][]float64, periods)
	for period := range periods {
		counts[period] = make([]float64, experts)
	}
	for i, expert := range resolvers {
		counts[a.period(i)][expert]++
	}
	// A period counts its neighbours too, by half for every halfLife tickets between them.
	halfLife := max(200, float64(len(resolvers))/20)
	decay := math.Pow(0.5, float64(len(resolvers))/float64(periods)/halfLife)
	for period := range periods {
		shares, total := make([]float64, experts), 0.0
		for other := range periods {
			weight := math.Pow(decay, math.Abs(float64(period-other)))
			for expert, count := range counts[other] {
				shares[expert] += weight * count
			}
		}
		for expert, share := range shares {
			shares[expert] = math.Sqrt(share)
			total += shares[expert]
		}
		const even = 0.1 // of the draws go to anyone at all
		sum := 0.0
		for _, share := range shares {
			sum += (1-even)*share/total + even/float64(experts)
			a.cumulative[period] = append(a.cumulative[period], float32(sum))
		}
	}
	return a
}

func (a *activity) period(ticket int) int { return ticket * len(a.cumulative) / a.tickets }

// draw appends count experts from around the ticket's time, evenly spaced over the distribution.
// A busy one can come more than once.
func (a *activity) draw(drawn []int, ticket, count int, random *rand.Rand) []int {
	cumulative, start := a.cumulative[a.period(ticket)], random.Float32()
	for i := range count {
		expert, _ := slices.BinarySearch(cumulative, (start+float32(i))/float32(count))
		drawn = append(drawn, min(expert, len(cumulative)-1))
	}
	return drawn
}

// prior is the logarithm of each expert's chance to be drawn in the ticket's period. A part of it
// is shared by all, as people and groups who have been idle come back.
func (a *activity) prior(ticket int) []float32 {
	const shared = 0.4
	cumulative := a.cumulative[a.period(ticket)]
	prior, before := make([]float32, len(cumulative)), float32(0)
	for expert, sum := range cumulative {
		chance := (1-shared)*float64(sum-before) + shared/float64(len(cumulative))
		prior[expert], before = float32(math.Log(chance)), sum
	}
	return prior
}
