package export

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// maxWorkers bounds the batches in memory on a large machine.
const maxWorkers = 16

// inOrder works on jobs with all cores, and yields the results in the jobs' order.
// It ends with the first error in that order, so one input always gives one message.
func inOrder[Job, Result any](ctx context.Context, jobs iter.Seq2[Job, error], work func(Job) (Result, error)) iter.Seq2[Result, error] {
	type outcome struct {
		result Result
		err    error
	}
	return func(yield func(Result, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		pending := make(chan chan outcome, min(3*runtime.GOMAXPROCS(0), maxWorkers)) // more than the cores, as jobs are uneven
		running.Go(func() {
			defer close(pending)
			for job, err := range jobs {
				done := make(chan outcome, 1)
				select {
				case pending <- done:
				case <-ctx.Done():
					return
				}
				if err != nil {
					done <- outcome{err: err}
					return
				}
				running.Go(func() {
					result, err := work(job)
					done <- outcome{result, err}
				})
			}
		})
		for done := range pending {
			if next := <-done; !yield(next.result, next.err) || next.err != nil {
				return
			}
		}
		if ctx.Err() != nil {
			yield(*new(Result), ctx.Err())
		}
	}
}

// bounded cuts batches of very many tiny rows, which grow a hundredfold on their way to tickets.
func bounded[T any](batches iter.Seq2[[]T, error]) iter.Seq2[[]T, error] {
	const most = 2048
	return func(yield func([]T, error) bool) {
		for batch, err := range batches {
			for ; len(batch) > most && err == nil; batch = batch[most:] {
				if !yield(batch[:most], nil) {
					return
				}
			}
			if !yield(batch, err) {
				return
			}
		}
	}
}
