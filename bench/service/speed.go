package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/firsthop/firsthop/bench/figure"
	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/ticket"
)

// trial is a desk being timed with tickets that it has not seen.
type trial struct {
	*servicetest.Service
	tickets []ticket.Ticket
	// bodies are the tickets as filed, without ids or dates, so that each is new when it is posted.
	bodies [][]byte
}

func speed(ctx context.Context, path string) (err error) {
	t := &trial{}
	if t.tickets, err = read(ctx, path); err != nil {
		return err
	}
	for i := range t.tickets {
		filed := t.tickets[i].AsFiled()
		filed.ID, filed.Created = "", time.Time{}
		body, _ := json.Marshal(filed) // it fails for no ticket without a date
		t.bodies = append(t.bodies, body)
	}
	if t.Service, err = serve(ctx); err != nil {
		return err
	}
	defer func() { t.Kill() }()
	figure.Print("`serve`, until ready", figure.Time(t.Started), t.peakMemory())
	parts := []func(context.Context) error{t.routes, t.console}
	if *length > 0 {
		parts = append(parts, t.load, t.storm, t.restart)
	}
	if *jobs {
		parts = append(parts, t.retrain)
	}
	for _, part := range parts {
		if err := part(ctx); err != nil {
			return err
		}
	}
	return nil
}

// peakMemory is 0 where there is no /proc.
func (t *trial) peakMemory() string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", t.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return figure.Of(1024*kilobytes, "B")
}

func (t *trial) restart(ctx context.Context) error {
	figure.Print("Peak memory after all that", t.peakMemory())
	t.Kill()
	again, err := serve(ctx)
	if err == nil {
		t.Service = again
		figure.Print("Ready again after `kill -9`", figure.Time(t.Started))
	}
	return err
}

func (t *trial) storm(ctx context.Context) error {
	const alerts, groups = 10_000, 20
	for _, perRequest := range []int{alerts / groups, 1} {
		began := time.Now()
		slowest, err := servicetest.Storm(ctx, t.Service, fmt.Sprintf("storm%dof", perRequest), alerts, groups, perRequest)
		if err != nil {
			return err
		}
		figure.Print(fmt.Sprintf("10,000 alerts, %d a request: in all, slowest reply", perRequest), figure.Time(time.Since(began)), figure.Time(slowest))
	}
	return nil
}

// await starts a job, and prints how long it took until it was done.
func await(name string, start func() error, isDone func() (bool, error)) error {
	began, done := time.Now(), false
	err := start()
	for err == nil && !done {
		time.Sleep(100 * time.Millisecond)
		done, err = isDone()
	}
	if err == nil {
		figure.Print(name, figure.Time(time.Since(began)))
	}
	return err
}
