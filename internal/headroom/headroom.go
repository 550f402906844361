// Package headroom sets how much garbage may gather between collections. Go allows as much as is
// in use, which doubles the memory that a long history needs, and makes a small heap collect constantly.
package headroom

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// Go's rule holds for a heap between these sizes. A larger one may grow by a quarter, if that is more.
	small, large = 48 << 20, 512 << 20
	// Go scales its smallest heap, of this size, by the percentage too.
	smallestHeap = 4 << 20
)

// Keep adjusts the collector after each collection, unless GOGC is set. It is for a program's main function.
func Keep() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
}

func adjust(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), adjust, struct{}{}) // which the next collection sets off
}

func percent(live uint64) int {
	live = max(live, smallestHeap)
	return int(100 * max(min(max(live, small), large), live/4) / live)
}
