package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/servicetest"
)

var minutes = flag.Int("minutes", 30, "how long the soak lasts")

// A round begins with a retraining, and lasts until that has been over for a while.
const round, afterTraining = 2 * time.Minute, 20 * time.Second

const soakConfig = `
dispatch: {mode: auto, timeout: 30s}
connections:
  webhook: {webhook_url: {env: SOAK_URL}, secret: {env: SOAK_URL}, suggestions: true}
`

// footprint is the least that a process held between two trainings, and so leaves out what they borrow.
type footprint struct{ heap, resident, goroutines, files float64 }

// soak tells a leak from growth by a control. The tickets that the load stores make the model larger,
// so at the end a fresh process gets the same desk and the same load. What only the old one holds has leaked.
func soak(ctx context.Context, path string) error {
	tickets, err := read(ctx, path)
	if err = cmp.Or(err, importFile(ctx, path)); err != nil {
		return err
	}
	chat := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer chat.Close()
	folder, err := os.MkdirTemp("", "firsthop-soak")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	config := filepath.Join(folder, "firsthop.yaml")
	if err := errors.Join(os.WriteFile(config, []byte(soakConfig), 0o600), os.Setenv("SOAK_URL", chat.URL)); err != nil {
		return err
	}
	mix := newMix(tickets)
	fmt.Println("minute  tickets  requests  failed  models  heap goal  resident  its peak  goroutines  open files")
	old, err := watch(ctx, mix, config, time.Duration(*minutes)*time.Minute)
	if err != nil {
		return err
	}
	fmt.Println("A fresh process on the same desk:")
	fresh, err := watch(ctx, mix, config, round)
	if err != nil {
		return err
	}
	fmt.Printf("The old process holds %+.1f MB of heap goal, %+.0f MB resident, %+.0f goroutines and %+.0f files.\n",
		old.heap-fresh.heap, old.resident-fresh.resident, old.goroutines-fresh.goroutines, old.files-fresh.files)
	const pageCaches = 128 // MB that SQLite's connections may fill, outside the heap
	if old.heap > 1.1*fresh.heap+4 || old.resident > 1.2*fresh.resident+pageCaches || old.goroutines > fresh.goroutines+10 || old.files > fresh.files+20 {
		return errors.New("that is a leak")
	} else if failed := mix.failed.Load(); failed > 0 {
		return fmt.Errorf("%d requests failed", failed)
	}
	return nil
}

// watch starts a service, loads it for some rounds, and gives the last one's footprint.
func watch(ctx context.Context, mix *mix, config string, length time.Duration) (last footprint, err error) {
	s, err := servicetest.Start(ctx, *binary, "serve", *where, "--config", config)
	if err != nil {
		return last, err
	}
	var goroutines []float64
	stop, err := mix.start(ctx, s)
	for began := time.Now(); time.Since(began) < length && err == nil; {
		var peak float64
		var models desk.Models
		s.Client.CloseIdleConnections()
		last, peak, err = sampleRound(ctx, s)
		goroutines = append(goroutines, last.goroutines)
		if err = cmp.Or(err, s.Call(ctx, "GET /v1/models", nil, &models)); err == nil {
			fmt.Printf("%6.0f %8d %9d %7d %7d %7.1f MB %6.0f MB %6.0f MB %11.0f %11.0f\n", time.Since(began).Minutes(), mix.stored.Load(), mix.sent.Load(), mix.failed.Load(),
				models.Models[0].ID, last.heap, last.resident, peak, last.goroutines, last.files)
		}
	}
	// Requests in flight add a dozen or so, and a busy machine may have some at every sample of a round.
	for _, count := range goroutines[max(0, len(goroutines)-3):] {
		last.goroutines = min(last.goroutines, count)
	}
	stop()
	log, errStop := s.Stop()
	for line := range strings.Lines(log) {
		if !strings.Contains(line, "level=INFO") {
			fmt.Print("The service logged: ", line)
		}
	}
	return last, errors.Join(err, errStop)
}

func sampleRound(ctx context.Context, s *servicetest.Service) (least footprint, peak float64, err error) {
	least = footprint{math.Inf(1), math.Inf(1), math.Inf(1), math.Inf(1)}
	began := time.Now()
	err = s.Call(ctx, "POST /v1/models", nil, nil)
	for end := began.Add(round); time.Now().Before(end); time.Sleep(time.Second) {
		var page []byte
		var status desk.Status
		if err := cmp.Or(err, s.Call(ctx, "GET /v1/status", nil, &status), s.Call(ctx, "GET /metrics", nil, &page)); err != nil {
			return least, peak, err
		} else if status.Training.Error != "" {
			return least, peak, errors.New(status.Training.Error)
		}
		metric := func(name string) float64 {
			_, rest, _ := strings.Cut(string(page), "\n"+name+" ")
			value, _ := strconv.ParseFloat(strings.Fields(rest + " 0")[0], 64)
			return value
		}
		// The collector's next goal is twice what it last found alive.
		heap, resident := metric("go_memstats_next_gc_bytes")/1e6, metric("process_resident_memory_bytes")/1e6
		if peak = max(peak, resident); status.Training.Finished.After(began) {
			least = footprint{min(least.heap, heap), min(least.resident, resident), min(least.goroutines, metric("go_goroutines")), min(least.files, metric("process_open_fds"))}
		} else if time.Until(end) < afterTraining {
			end = time.Now().Add(afterTraining)
		}
	}
	return least, peak, nil
}
