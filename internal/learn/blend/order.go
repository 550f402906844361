package blend

import (
	"math"

	"github.com/firsthop/firsthop/internal/learn"
)

// best is [learn.Best], with a radix sort for a long list: that is several times faster here than one that compares.
func best(values []float32, top int) []int {
	const short = 40
	if top > 0 && top <= short || len(values) <= short {
		return learn.Best(values, top)
	}
	// An item is a key that falls as the value rises, above the value's place.
	items, spare := make([]uint64, len(values)), make([]uint64, len(values))
	var places [4][256]int32
	for i, value := range values {
		bits := math.Float32bits(value + 0) // which is never -0
		key := bits ^ ^uint32(int32(bits)>>31)>>1
		items[i] = uint64(key)<<32 | uint64(i)
		for digit := range places {
			places[digit][uint8(key>>(8*digit))]++
		}
	}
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
		items, spare = spare, items
	}
	if top > 0 {
		items = items[:min(top, len(items))]
	}
	order := make([]int, len(items))
	for i, item := range items {
		order[i] = int(uint32(item))
	}
	return order
}
