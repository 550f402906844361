package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/servicetest"
)

// questions are a file's newest tickets as filed, without ids or dates, so that each is new when it is posted.
func questions(ctx context.Context, path string) (bodies [][]byte, err error) {
	tickets, err := read(ctx, path)
	for i := max(0, len(tickets)-2000); i < len(tickets) && err == nil; i++ {
		filed := tickets[i].AsFiled()
		filed.ID, filed.Created = "", time.Time{}
		var body []byte
		body, err = json.Marshal(filed)
		bodies = append(bodies, body)
	}
	return bodies, err
}

// drive sends requests until ctx ends, prints how they fared, and returns the successes a second.
// At a rate, each is timed from when it was due, so that a stall counts against all that it delays.
// With a rate of 0, 32 clients go as fast as they can.
func drive(ctx context.Context, s *servicetest.Service, route string, bodies [][]byte, rate int) float64 {
	var sent, failed atomic.Int64
	var clients sync.WaitGroup
	var each [32][]time.Duration
	began := time.Now()
	for c := range each {
		clients.Go(func() {
			own := &line{}
			defer own.close()
			s := &servicetest.Service{URL: s.URL, Client: &http.Client{Transport: own}}
			for ctx.Err() == nil {
				n, due := sent.Add(1), time.Now()
				if rate > 0 {
					due = began.Add(time.Duration(n) * time.Second / time.Duration(rate))
					time.Sleep(time.Until(due))
				}
				if err := s.Call(context.WithoutCancel(ctx), route, bodies[int(n)%len(bodies)], nil); err != nil {
					failed.Add(1)
				} else {
					each[c] = append(each[c], time.Since(due))
				}
			}
		})
	}
	clients.Wait()
	times := slices.Sorted(slices.Values(slices.Concat(each[:]...)))
	at := func(share float64) float64 { return append(times, 0)[int(share*float64(len(times)))].Seconds() * 1000 }
	perSecond := float64(len(times)) / time.Since(began).Seconds()
	fmt.Printf("%-17s %6.0f a second   p50 %6.1f ms   p99 %6.1f ms   %d failed of %d\n", route, perSecond, at(0.5), at(0.99), failed.Load(), sent.Load())
	return perSecond
}

func driveFor(ctx context.Context, s *servicetest.Service, route string, bodies [][]byte, rate int) float64 {
	ctx, cancel := context.WithTimeout(ctx, *length)
	defer cancel()
	return drive(ctx, s, route, bodies, rate)
}

func peer(ctx context.Context, path string) error {
	bodies, err := questions(ctx, path)
	if err != nil {
		return err
	}
	if err := importFile(ctx, path); err != nil {
		return err
	}
	own, svm := 0.0, []string{*python, "bench/svm_service.py", path}
	for _, command := range [][]string{{*binary, "serve", *where}, svm, append(svm, "--workers", strconv.Itoa(runtime.NumCPU()))} {
		s, err := servicetest.Start(ctx, command...)
		if err != nil {
			return err
		}
		fmt.Println(strings.Join(command, " "))
		rate := driveFor(ctx, s, "POST /v1/rank", bodies, 0)
		if own == 0 {
			own = rate
		} else {
			fmt.Printf("firsthop serves %.1f times as many\n", own/rate)
		}
		if _, err := s.Stop(); err != nil {
			return err
		}
	}
	return nil
}

func load(ctx context.Context, path string) error {
	bodies, err := questions(ctx, path)
	if err != nil {
		return err
	}
	s, err := serve(ctx)
	if err != nil {
		return err
	}
	defer s.Kill()
	if *train {
		return retrain(ctx, s, bodies)
	}
	fmt.Printf("ready in %.1f s\n", s.Started.Seconds())
	driveFor(ctx, s, "POST /v1/rank", bodies, 500)
	driveFor(ctx, s, "POST /v1/rank", bodies, 0)
	driveFor(ctx, s, "POST /v1/tickets", bodies, 200)
	driveFor(ctx, s, "POST /v1/tickets", bodies, 0)
	s.Kill()
	if s, err = serve(ctx); err != nil {
		return err
	}
	defer s.Kill()
	fmt.Printf("ready in %.1f s after kill -9\n", s.Started.Seconds())
	return browse(ctx, s)
}

// browse times the reads that a person waits for, each at its first call.
func browse(ctx context.Context, s *servicetest.Service) error {
	var experts struct{ Experts []desk.Expert }
	if err := s.Call(ctx, "GET /v1/experts", nil, &experts); err != nil {
		return err
	}
	busiest := url.QueryEscape(experts.Experts[0].Name)
	for _, path := range []string{
		"tickets", "tickets?status=closed", "tickets?stage=waiting,fallback,escalated", "tickets?expert=" + busiest,
		"tickets?q=the", "tickets?q=crash+on+startup", "tickets?q=the&status=cancelled", "tickets?q=the+to+a&expert=" + busiest,
		"tickets?q=error&status=closed&cursor=1000", "experts", "status",
	} {
		began := time.Now()
		if err := s.Call(ctx, "GET /v1/"+path, nil, nil); err != nil {
			return err
		}
		fmt.Printf("%6.1f ms  GET /v1/%s\n", time.Since(began).Seconds()*1000, path)
	}
	return nil
}

func retrain(ctx context.Context, s *servicetest.Service, bodies [][]byte) error {
	loaded, stop := context.WithCancel(ctx)
	var drivers sync.WaitGroup
	defer drivers.Wait()
	defer stop()
	drivers.Go(func() { drive(loaded, s, "POST /v1/rank", bodies, 100) })
	drivers.Go(func() { drive(loaded, s, "POST /v1/tickets", bodies, 20) })
	began, status := time.Now(), desk.Status{}
	err := s.Call(ctx, "POST /v1/models", nil, nil)
	for err == nil && status.Training.Finished.Before(began) {
		time.Sleep(time.Second)
		err = s.Call(ctx, "GET /v1/status", nil, &status)
	}
	fmt.Printf("retrained in %.0f s; model %d is active %s\n", time.Since(began).Seconds(), status.Model, status.Training.Error)
	return err
}
