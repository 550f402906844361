package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/ticket"
)

func replay(ctx context.Context, path string) error {
	tickets, err := read(ctx, path)
	if err != nil {
		return err
	}
	study, err := backtest.Run(ctx, tickets, backtest.Plan{Live: true})
	if err != nil {
		return err
	}
	history, outcomes := study.History, study.Trials[0].Outcomes
	tested, offline := map[string]bool{}, [2]float64{}
	for _, outcome := range outcomes {
		tested[outcome.Ticket.ID] = true
		count(&offline, outcome.Right(), outcome.Within(3))
	}
	first := slices.IndexFunc(history, func(t ticket.Ticket) bool { return tested[t.ID] })
	if err := importBefore(ctx, history, first); err != nil {
		return err
	}
	s, err := serve(ctx)
	if err != nil {
		return err
	}
	defer s.Kill()
	events, began, requests, served := ticket.Timeline(history), time.Now(), 0, [2]float64{}
	events = events[slices.IndexFunc(events, func(e ticket.Event) bool { return int(e.Ticket) == first }):]
	for ; len(tested) > 0; requests++ {
		event := events[requests]
		t := &history[event.Ticket]
		answer, err := send(ctx, s, t, event)
		if err != nil {
			return fmt.Errorf("ticket %s: %w", t.ID, err)
		}
		if event.Kind == ticket.WasFiled && tested[t.ID] {
			place := slices.IndexFunc(answer.Decision.Experts, func(c dispatch.Candidate) bool { return c.Expert == t.Resolver })
			count(&served, place == 0, place >= 0 && place < 3)
			delete(tested, t.ID)
		}
	}
	n := float64(len(outcomes))
	fmt.Printf("%d test tickets, %d events in %.0f s\n", len(outcomes), requests, time.Since(began).Seconds())
	fmt.Printf("backtest --live  p@1 %.4f  p@3 %.4f\nover HTTP        p@1 %.4f  p@3 %.4f\n", offline[0]/n, offline[1]/n, served[0]/n, served[1]/n)
	return nil
}

func count(hits *[2]float64, each ...bool) {
	for i, hit := range each {
		if hit {
			hits[i]++
		}
	}
}

// importBefore imports the history as it stood when one of its tickets was filed.
func importBefore(ctx context.Context, history []ticket.Ticket, place int) error {
	var lines bytes.Buffer
	for i := range place {
		if err := json.NewEncoder(&lines).Encode(history[i].AsOf(history[place].Created)); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, *binary, "import", "-", *where)
	cmd.Stdin = &lines
	return cmd.Run()
}

// send tells the service of an event, at the event's own time.
func send(ctx context.Context, s *servicetest.Service, t *ticket.Ticket, event ticket.Event) (answer dispatch.Case, err error) {
	route := "POST /v1/tickets/" + url.PathEscape(t.ID)
	switch event.Kind {
	case ticket.WasFiled:
		err = s.Call(ctx, "POST /v1/tickets", t.AsFiled(), &answer)
	case ticket.WasAssigned:
		err = s.Call(ctx, route+"/assign", dispatch.Step{Expert: t.Route[event.Hop].Expert, At: event.At}, nil)
	case ticket.WasResolved:
		err = s.Call(ctx, route+"/resolve", dispatch.Step{Expert: t.Resolver, Note: t.Resolution, At: event.At}, nil)
	case ticket.WasNoted: // the API takes a note only with a step
	}
	return answer, err
}
