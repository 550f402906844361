package cnn

import (
	"math"
	"math/rand/v2"
	"slices"
)

// schedule returns the examples to teach, in order, and those held out to tell when to stop.
func (c *course) schedule(random *rand.Rand) (visits, heldOut []int32) {
	all := make([]int32, len(c.examples))
	for i := range all {
		all[i] = int32(i)
	}
	if c.epochs > 0 {
		for range c.epochs {
			visits = append(visits, shuffled(all, random)...)
		}
		return visits, nil
	}

	heldOut = c.holdOut(random)
	taught := slices.DeleteFunc(all, func(i int32) bool { _, held := slices.BinarySearch(heldOut, i); return held })
	budget := int(math.Ceil(c.share * float64(c.budget())))
	// Each example is seen once. The rest of the budget goes to recent ones: they say who does what now.
	fresh, _ := slices.BinarySearch(taught, int32(c.known))
	visits = shuffled(taught[fresh:], random)
	if c.pairs > 0 && budget < len(visits) {
		return visits[:budget], heldOut
	}
	total := 0.0
	for _, i := range taught {
		total += c.recency(int(i))
	}
	var extra []int32
	owed, scale := random.Float64(), float64(max(0, budget-len(visits)))/total
	for _, i := range taught {
		for owed += scale * c.recency(int(i)); owed >= 1; owed-- {
			extra = append(extra, i)
		}
	}
	if c.known > 0 { // the new examples alone would make the network forget the others
		return shuffled(append(visits, extra...), random), heldOut
	}
	return append(visits, shuffled(extra, random)...), heldOut
}

// budget is the number of visits to tickets. By default it grows with the root of the history's size:
// 500 tickets get 20 passes, 15,000 get 4, and from 170,000 on each is seen once and some recent ones again.
func (c *course) budget() int {
	if c.pairs > 0 {
		return max(1, c.pairs/(1+c.negatives))
	}
	tickets := float64(len(c.examples))
	return int(max(450*math.Sqrt(tickets), 1.1*tickets))
}

// holdOut picks a few of the newer examples. A small history cannot spare enough to tell anything by,
// and part of a budget, or one of less than two passes, ends before the network would overfit.
func (c *course) holdOut(random *rand.Rand) []int32 {
	const share, fewest, most = 40, 50, 400
	count := min(len(c.examples)/share, most)
	if count < fewest || c.share < 1 || c.budget() < 2*len(c.examples) {
		return nil
	}
	const among = 20
	held := make([]int32, count)
	for i := range held {
		held[i] = int32(len(c.examples) - (count-i)*among + random.IntN(among))
	}
	return held
}

func shuffled(values []int32, random *rand.Rand) []int32 {
	values = slices.Clone(values)
	random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}
