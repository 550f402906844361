package learn

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Best returns the places of the top highest scores, best first; all of them if top is 0.
// Scores are compared as float32, and the earlier place wins a tie.
func Best[Score float32 | float64 | int | int32](scores []Score, top int) []int {
	// An item is a key that falls as the score rises, above the score's place.
	const usual = 512
	items := slices.Grow(make([]uint64, 0, usual), len(scores))[:len(scores)]
	for i, score := range scores {
		raw := math.Float32bits(float32(score) + 0) // which is never -0
		items[i] = uint64(raw^^uint32(int32(raw)>>31)>>1)<<32 | uint64(i)
	}
	const short = 48
	if top <= 0 || top > len(items) {
		top = len(items)
	}
	if top <= short {
		slices.Sort(lowest(items, top))
	} else {
		sortByKey(items)
	}
	places := make([]int, top)
	for i := range places {
		places[i] = int(uint32(items[i]))
	}
	return places
}

// lowest moves the count lowest items, which all differ, to the front. It is quickselect
// without a branch on the items, as the processor would guess half of those wrong.
func lowest(items []uint64, count int) []uint64 {
	for open, wanted := items, count; 0 < wanted && wanted < len(open); {
		pivot, below := open[rand.IntN(len(open))], 0
		for i, item := range open {
			open[i], open[below] = open[below], item
			_, isBelow := bits.Sub64(item, pivot, 0)
			below += int(isBelow)
		}
		if below >= wanted {
			open = open[:below]
		} else {
			open, wanted = open[below:], wanted-below
		}
	}
	return items[:count]
}

// sortByKey is a stable radix sort, which is several times faster here than one that compares.
func sortByKey(items []uint64) {
	var places [4][256]int32
	for _, item := range items {
		for digit := range places {
			places[digit][uint8(item>>(32+8*digit))]++
		}
	}
	spare := make([]uint64, len(items))
	for digit := range places {
		var before int32
		for d, count := range &places[digit] {
			places[digit][d], before = before, before+count
		}
		for _, item := range items {
			place := &places[digit][uint8(item>>(32+8*digit))]
			spare[*place] = item
			*place++
		}
		items, spare = spare, items // an even number of times
	}
}
