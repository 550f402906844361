package servicetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// Story is a ticket as the API gives it.
type Story struct {
	dispatch.Case
	History []store.Event `json:"history"`
}

// Traffic is clients who file, decline and resolve the sample desk's tickets. Like real ones, they
// repeat a request that got no answer. They remember what was acknowledged.
type Traffic struct {
	desk    *sample.Desk
	clients [8][]*errand
}

// errand is one ticket, and the steps of it that were acknowledged.
type errand struct {
	ticket ticket.Ticket
	steps  int
	last   dispatch.Case
}

// script is what happens to every ticket, by the kinds of its events.
var script = []string{"filed", "declined", "resolved"}

// NewTraffic puts a service that has learned the sample desk into auto mode.
func NewTraffic(ctx context.Context, s *Service) (*Traffic, error) {
	policy := map[string]any{"mode": "auto", "go_on": true, "precision": 0.01, "holdout": 0}
	return &Traffic{desk: sample.New(sample.Options{})}, s.Call(ctx, "PATCH /v1/policy", policy, nil)
}

// Run has each client work until its first failure, or until ctx ends, and returns the failures.
func (t *Traffic) Run(ctx context.Context, services ...*Service) error {
	var working sync.WaitGroup
	var failures [len(t.clients)]error
	for i := range t.clients {
		working.Go(func() {
			for turn := i; ctx.Err() == nil && failures[i] == nil; turn++ {
				failures[i] = t.next(i).step(context.WithoutCancel(ctx), services[turn%len(services)])
			}
		})
	}
	working.Wait()
	return errors.Join(failures[:]...)
}

func (t *Traffic) next(client int) *errand {
	done := t.clients[client]
	if len(done) == 0 || done[len(done)-1].steps == len(script) {
		t.clients[client] = append(done, &errand{ticket: t.desk.Later(len(done)*len(t.clients)+client, time.Now())})
	}
	return t.clients[client][len(t.clients[client])-1]
}

func (e *errand) step(ctx context.Context, s *Service) error {
	route, body := "POST /v1/tickets", any(e.ticket.AsFiled())
	switch e.steps {
	case 1:
		route, body = route+"/"+e.ticket.ID+"/decline", dispatch.Step{Expert: e.last.Decision.Expert}
	case 2:
		route, body = route+"/"+e.ticket.ID+"/resolve", dispatch.Step{Expert: cmp.Or(e.ticket.Resolver, "somebody")}
	}
	var answer dispatch.Case
	err := s.Call(ctx, route, body, &answer)
	if err == nil {
		e.steps, e.last = e.steps+1, answer
	}
	return err
}

// Verify checks that every acknowledged step is stored as it was answered, and none twice.
// It counts the tickets, and the automatic assignments.
func (t *Traffic) Verify(ctx context.Context, s *Service) (tickets, assignments int, err error) {
	for _, e := range slices.Concat(t.clients[:]...) {
		if e.steps == 0 {
			continue
		}
		var stored Story
		if err := s.Call(ctx, "GET /v1/tickets/"+url.PathEscape(e.ticket.ID), nil, &stored); err != nil {
			return 0, 0, fmt.Errorf("ticket %s is lost: %w", e.ticket.ID, err)
		}
		var kinds []string
		for _, event := range stored.History {
			if kinds = append(kinds, event.Kind); event.Decision != nil && event.Decision.Action == dispatch.Assign {
				assignments++
			}
		}
		sameHop := func(a, b ticket.Hop) bool { return a.Expert == b.Expert && a.At.Equal(b.At) }
		switch acknowledged := e.last.Route; {
		case len(kinds) < e.steps || len(kinds) > min(e.steps+1, len(script)) || !slices.Equal(kinds, script[:len(kinds)]):
			return 0, 0, fmt.Errorf("ticket %s had %d steps acknowledged, and has the events %v", e.ticket.ID, e.steps, kinds)
		case len(stored.Route) > len(kinds) || !slices.EqualFunc(acknowledged, stored.Route[:min(len(acknowledged), len(stored.Route))], sameHop):
			return 0, 0, fmt.Errorf("ticket %s was acknowledged with the route %v, and has %v", e.ticket.ID, acknowledged, stored.Route)
		}
		tickets++
	}
	return tickets, assignments, nil
}

// KillRounds starts a service again and again, kills it at a random moment under traffic, and verifies at the end.
func KillRounds(ctx context.Context, rounds int, command ...string) (tickets, assignments int, err error) {
	s, err := Start(ctx, command...)
	if err != nil {
		return 0, 0, err
	}
	traffic, err := NewTraffic(ctx, s)
	for round := 0; round < rounds && err == nil; round++ {
		killed := make(chan struct{})
		time.AfterFunc(50*time.Millisecond+rand.N(350*time.Millisecond), func() { s.Kill(); close(killed) })
		refusal, refused := errors.AsType[*StatusError](traffic.Run(ctx, s))
		if <-killed; refused {
			return 0, 0, fmt.Errorf("round %d: %w", round, refusal)
		}
		if s, err = Start(ctx, command...); err != nil {
			return 0, 0, err
		}
	}
	defer s.Kill()
	if err != nil {
		return 0, 0, err
	}
	return traffic.Verify(ctx, s)
}
