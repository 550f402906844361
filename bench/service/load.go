package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/firsthop/firsthop/bench/figure"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/servicetest"
)

// drive sends requests until ctx ends or one fails. At a rate, each is timed from when it was due,
// so that a stall counts against all that it delays. With a rate of 0, 32 clients go as fast as they can.
func (t *trial) drive(ctx context.Context, url, route string, rate int) (times figure.Times, perSecond float64, err error) {
	var sent atomic.Int64
	var clients sync.WaitGroup
	var each [32]figure.Times
	var failures [len(each)]error
	began := time.Now()
	for c := range each {
		clients.Go(func() {
			own := &line{}
			defer own.close()
			s := &servicetest.Service{URL: url, Client: &http.Client{Transport: own}}
			for ctx.Err() == nil && failures[c] == nil {
				n, due := sent.Add(1), time.Now()
				if rate > 0 {
					due = began.Add(time.Duration(n) * time.Second / time.Duration(rate))
					time.Sleep(time.Until(due))
				}
				failures[c] = s.Call(context.WithoutCancel(ctx), route, t.bodies[int(n)%len(t.bodies)], nil)
				each[c] = append(each[c], time.Since(due))
			}
		})
	}
	clients.Wait()
	times = slices.Concat(each[:]...)
	return times, float64(len(times)) / time.Since(began).Seconds(), cmp.Or(failures[:]...)
}

func (t *trial) driveFor(ctx context.Context, url, route string, rate int) (figure.Times, float64, error) {
	ctx, cancel := context.WithTimeout(ctx, *length)
	defer cancel()
	return t.drive(ctx, url, route, rate)
}

func (t *trial) load(ctx context.Context) error {
	ranks, err := t.loadRoute(ctx, "POST /v1/rank", 500)
	if err == nil && *peer != "" {
		err = t.loadPeer(ctx, ranks)
	}
	if err == nil {
		_, err = t.loadRoute(ctx, "POST /v1/tickets", 200)
	}
	return err
}

func (t *trial) loadRoute(ctx context.Context, route string, rate int) (most float64, err error) {
	times, _, err := t.driveFor(ctx, t.URL, route, rate)
	if err != nil {
		return 0, err
	}
	figure.Print(fmt.Sprintf("`%s` at %d a second: median, p99", route, rate), figure.Time(times.At(0.5)), figure.Time(times.At(0.99)))
	_, most, err = t.driveFor(ctx, t.URL, route, 0)
	figure.Print("`"+route+"` a second, flat out", figure.Of(most, ""))
	return most, err
}

func (t *trial) loadPeer(ctx context.Context, ours float64) error {
	var command []string
	if err := json.Unmarshal([]byte(*peer), &command); err != nil {
		return err
	}
	s, err := servicetest.Start(ctx, command...)
	if err != nil {
		return err
	}
	_, theirs, err := t.driveFor(ctx, s.URL, "POST /v1/rank", 0)
	figure.Print("↳ svm behind FastAPI", figure.Of(theirs, ""), figure.Of(ours/theirs, "×"))
	_, stopping := s.Stop()
	return errors.Join(err, stopping)
}

func (t *trial) retrain(ctx context.Context) error {
	loaded, stop := context.WithCancel(ctx)
	var drivers sync.WaitGroup
	var ranking, filing error
	drivers.Go(func() { _, _, ranking = t.drive(loaded, t.URL, "POST /v1/rank", 100) })
	drivers.Go(func() { _, _, filing = t.drive(loaded, t.URL, "POST /v1/tickets", 20) })
	began, status := time.Now(), desk.Status{}
	err := await("Retraining, under 120 requests a second", func() error { return t.Call(ctx, "POST /v1/models", nil, nil) }, func() (bool, error) {
		err := t.Call(ctx, "GET /v1/status", nil, &status)
		return status.Training.Finished.After(began), err
	})
	stop()
	drivers.Wait()
	if status.Training.Error != "" {
		err = errors.New(status.Training.Error)
	}
	return errors.Join(err, ranking, filing)
}
