package export

import (
	"context"
	"iter"
	"runtime"
	"sync"
)

// inOrder works on jobs with all cores, and hands the results to use in the jobs' order.
// It stops at the first error in that order, so one input always gives one message.
func inOrder[Job, Result any](
	ctx context.Context, jobs iter.Seq2[Job, error], work func(Job) (Result, error), use func(Result) error,
) error {
	type outcome struct {
		result Result
		err    error
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	pending := make(chan chan outcome, min(runtime.GOMAXPROCS(0), 16))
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
		next := <-done
		if next.err != nil {
			return next.err
		}
		if err := use(next.result); err != nil {
			return err
		}
	}
	return ctx.Err()
}
