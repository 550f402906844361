package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/ticket"
)

func eventually(t *testing.T, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		if err := try(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// sampleDesk imports a small made-up history, and returns the command that serves it.
func sampleDesk(t *testing.T, location store.Location) []string {
	d, err := desk.Open(t.Context(), desk.Options{Location: location})
	must.Do(t, err)
	_, err = d.Import(t.Context(), operator, sample.History(sample.Options{Tickets: 400}), nil)
	must.Do(t, errors.Join(err, d.Train(t.Context(), operator, nil, nil), d.Close()))
	return serveCommand(location)
}

func serveCommand(location store.Location) []string {
	if location.URL != "" {
		return []string{"firsthop", "serve", "--database", location.URL}
	}
	return []string{"firsthop", "serve", "--data", location.Folder}
}

func serve(t *testing.T, command ...string) *servicetest.Service {
	t.Helper()
	s, err := servicetest.Start(t.Context(), command...)
	must.Do(t, err)
	t.Cleanup(s.Kill)
	return s
}

func newTraffic(t *testing.T, s *servicetest.Service) *servicetest.Traffic {
	traffic, err := servicetest.NewTraffic(t.Context(), s)
	must.Do(t, err)
	return traffic
}

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func verify(t *testing.T, traffic *servicetest.Traffic, s *servicetest.Service) {
	t.Helper()
	if tickets, _, err := traffic.Verify(t.Context(), s); err != nil || tickets == 0 {
		t.Fatalf("verified %d tickets: %v", tickets, err)
	}
}

// survivesOutage has traffic meet an outage, which must give 503s, and go on after it without a restart.
func survivesOutage(t *testing.T, s *servicetest.Service, begin, end func()) {
	traffic := newTraffic(t, s)
	must.Do(t, traffic.Run(briefly(t), s))
	begin()
	for range 3 {
		refusal, ok := errors.AsType[*servicetest.StatusError](traffic.Run(t.Context(), s))
		if !ok || refusal.Status != http.StatusServiceUnavailable || refusal.RetryAfter == "" {
			t.Fatalf("the outage gave %v", refusal)
		}
	}
	must.Do(t, s.Call(t.Context(), "POST /v1/rank", ticket.Filed{Title: "VPN drops"}, nil))
	end()
	eventually(t, func() error { return traffic.Run(briefly(t), s) })
	verify(t, traffic, s)
	log, err := s.Stop()
	if must.Do(t, err); strings.Contains(log, "VPN") || strings.Contains(log, servicetest.Token) || !strings.Contains(log, "requests are failing") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestKillLosesAndRepeatsNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		tickets, assignments, err := servicetest.KillRounds(t.Context(), 5, sampleDesk(t, location)...)
		if err != nil || tickets == 0 || assignments == 0 {
			t.Fatalf("%d tickets, %d assignments: %v", tickets, assignments, err)
		}
	})
}

func TestADatabaseThatGoesAway(t *testing.T) {
	t.Parallel()
	location := storetest.Postgres(t)
	sampleDesk(t, location)
	link := newLink(t, location.URL)
	survivesOutage(t, serve(t, serveCommand(store.Location{URL: link.URL})...), func() { link.set(false) }, func() { link.set(true) })
}

func TestRetrainingAndABackupFailNoRequest(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		command := sampleDesk(t, location)
		s := serve(t, command...)
		traffic, backup := newTraffic(t, s), t.TempDir()+"/backup"
		ctx, stop := context.WithCancel(t.Context())
		failures := make(chan error)
		go func() { failures <- traffic.Run(ctx, s) }()
		must.Do(t, s.Call(ctx, "POST /v1/models", nil, nil))
		must.Do(t, exec.Command("firsthop", "backup", backup, command[2], command[3]).Run())
		eventually(t, func() error { return s.Call(ctx, "POST /v1/models/2/promote", nil, nil) })
		stop()
		must.Do(t, <-failures)
		verify(t, traffic, s)

		restored := storetest.SQLite(t)
		must.Do(t, exec.Command("firsthop", "restore", backup, "--data", restored.Folder, "--newer", cmp.Or(location.URL, location.Folder)).Run())
		must.Do(t, serve(t, serveCommand(restored)...).Call(t.Context(), "POST /v1/rank", ticket.Filed{Title: "VPN drops"}, nil))
	})
}

func TestReplicasKeepCapsAndAssignOnce(t *testing.T) {
	t.Parallel()
	command, ctx := sampleDesk(t, storetest.Postgres(t)), t.Context()
	replicas := []*servicetest.Service{serve(t, command...), serve(t, command...)}
	newTraffic(t, replicas[0])
	must.Do(t, replicas[0].Call(ctx, "POST /v1/rules", dispatch.Rule{Name: "all", Type: "storm", Pin: "capped"}, nil))
	must.Do(t, replicas[1].Call(ctx, "PUT /v1/experts/capped", dispatch.Person{MaxOpen: 5}, nil))
	var answers [30][2]dispatch.Case
	var filing sync.WaitGroup
	for i := range answers {
		for r, replica := range replicas { // both get every ticket, at once
			filing.Go(func() {
				if err := replica.Call(ctx, "POST /v1/tickets", ticket.Filed{ID: fmt.Sprint(i), Title: "VPN drops", Type: "storm"}, &answers[i][r]); err != nil {
					t.Error(err)
				}
			})
		}
	}
	filing.Wait()
	for i, pair := range answers {
		var story servicetest.Story
		must.Do(t, replicas[0].Call(ctx, fmt.Sprint("GET /v1/tickets/", i), nil, &story))
		if !reflect.DeepEqual(pair[0], pair[1]) || len(story.History) != 1 || len(story.Route) > 1 {
			t.Errorf("ticket %d was decided twice: %+v", i, story)
		}
	}
	var held desk.Tickets
	if must.Do(t, replicas[1].Call(ctx, "GET /v1/tickets?status=open&expert=capped", nil, &held)); len(held.Tickets) != 5 {
		t.Errorf("someone capped at 5 has %d tickets", len(held.Tickets))
	}
}

func TestReplicasRankAlikeAndEitherCanBeKilled(t *testing.T) {
	t.Parallel()
	command, ctx := sampleDesk(t, storetest.Postgres(t)), t.Context()
	replicas := []*servicetest.Service{serve(t, command...), serve(t, command...)}
	traffic := newTraffic(t, replicas[0])
	for victim := range replicas {
		time.AfterFunc(100*time.Millisecond, func() { _ = replicas[victim].Process.Kill() })
		if refusal, refused := errors.AsType[*servicetest.StatusError](traffic.Run(ctx, replicas...)); refused {
			t.Fatal(refusal)
		}
		must.Do(t, traffic.Run(briefly(t), replicas[1-victim]))
		replicas[victim] = serve(t, command...)
	}
	must.Do(t, replicas[0].Call(ctx, "POST /v1/models", nil, nil))
	eventually(t, func() error { return replicas[1].Call(ctx, "POST /v1/models/2/promote", nil, nil) })
	must.Do(t, traffic.Run(briefly(t), replicas...))
	verify(t, traffic, replicas[0])
	var rankings [2]dispatch.Decision
	for i, replica := range replicas {
		eventually(t, func() error {
			var status desk.Status
			if err := replica.Call(ctx, "GET /v1/status", nil, &status); err != nil || status.CaughtUp {
				return err
			}
			return errors.New("it has not caught up")
		})
		must.Do(t, replica.Call(ctx, "POST /v1/rank?top=0", ticket.Filed{Title: "VPN drops"}, &rankings[i]))
	}
	if rankings[0].Model != 2 || !reflect.DeepEqual(rankings[0].Experts, rankings[1].Experts) {
		t.Errorf("the replicas rank\n%+v\n%+v", rankings[0], rankings[1])
	}
}

func TestOneServerAFolder(t *testing.T) {
	t.Parallel()
	command := serveCommand(storetest.SQLite(t))
	serve(t, command...)
	if _, err := servicetest.Start(t.Context(), command...); err == nil || !strings.Contains(err.Error(), "another firsthop is serving") {
		t.Errorf("the second gave %v", err)
	}
}
