// Package parallel spreads independent jobs over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is the number of goroutines that [For] uses at most.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For starts job(0) to job(jobs-1) in that order, and waits for them. A job must not depend on one
// that it does not wait for, so that a result never depends on the number of cores.
func For(jobs int, job func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < jobs; i = int(next.Add(1)) - 1 {
			job(i)
		}
	}
	var others sync.WaitGroup
	for range min(Workers(), jobs) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

// Chunks cuts the range from 0 to count into pieces of the given size and runs them as [For] does.
// Once ctx is done it starts no more, and returns the cause.
func Chunks(ctx context.Context, count, size int, job func(from, to int)) error {
	For((count+size-1)/size, func(i int) {
		if ctx.Err() == nil {
			job(i*size, min(count, (i+1)*size))
		}
	})
	return ctx.Err()
}

// Each is [Chunks] for jobs that each take too little time to hand out one by one.
func Each(ctx context.Context, count int, job func(i int)) error {
	return Chunks(ctx, count, 32, func(from, to int) {
		for i := from; i < to; i++ {
			job(i)
		}
	})
}
