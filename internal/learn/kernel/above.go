package kernel

import (
	"math/bits"
	"sync"
)

var maskBuffers = sync.Pool{New: func() any { return new([256]uint64) }}

// Above appends the place of each value that exceeds floor.
func Above(places []int32, values []int16, floor int16) []int32 {
	const run = 64 // values to a mask
	masks, done := maskBuffers.Get().(*[256]uint64), 0
	defer maskBuffers.Put(masks)
	for active.lanes > 0 && len(values)-done >= run {
		some := masks[:min(len(masks), (len(values)-done)/run)]
		active.above(&some[0], &values[done], 2*len(some), int(floor))
		for _, mask := range some {
			for ; mask != 0; mask &= mask - 1 {
				places = append(places, int32(done+bits.TrailingZeros64(mask)))
			}
			done += run
		}
	}
	for ; done < len(values); done++ {
		if values[done] > floor {
			places = append(places, int32(done))
		}
	}
	return places
}
