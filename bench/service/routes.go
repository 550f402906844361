package main

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/firsthop/firsthop/bench/figure"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/phrase"
	"github.com/firsthop/firsthop/ticket"
)

// visits is how often each address is called. The first counts too.
const visits = 10

// tour names some addresses, in which ID, EXPERT, TITLE and WORD stand for a ticket's own.
type tour struct {
	name   string
	routes []string
}

var apiTours = []tour{
	{"rank", []string{"POST /v1/rank"}},
	{"rank with reasons", []string{"POST /v1/rank?explain=true"}},
	{"file a ticket", []string{"POST /v1/tickets"}},
	{"read, explain or edit one", []string{"GET /v1/tickets/ID", "GET /v1/tickets/ID/why", "PATCH /v1/tickets/ID"}},
	{"assign, decline, resolve and the other steps", []string{
		"POST /v1/tickets/ID/assign", "POST /v1/tickets/ID/accept", "POST /v1/tickets/ID/decline", "POST /v1/tickets/ID/resolve",
		"POST /v1/tickets/ID/reopen", "POST /v1/tickets/ID/cancel",
	}},
	{"lists and searches", []string{
		"GET /v1/tickets", "GET /v1/tickets?status=closed", "GET /v1/tickets?stage=waiting,fallback,escalated", "GET /v1/tickets?expert=EXPERT",
		"GET /v1/tickets?q=the", "GET /v1/tickets?q=TITLE", "GET /v1/tickets?q=the&status=cancelled", "GET /v1/tickets?q=the+to+a&expert=EXPERT",
		"GET /v1/tickets?q=WORD&status=closed&cursor=1000",
	}},
	{"experts, settings, models and metrics", []string{
		"GET /v1/experts", "GET /v1/roster", "GET /v1/rules", "GET /v1/policy", "GET /v1/models", "GET /v1/status", "GET /v1/tokens", "GET /v1/audit",
		"GET /v1/connections", "GET /metrics", "GET /openapi.json", "GET /readyz", "PUT /v1/experts/EXPERT",
	}},
}

func (t *trial) routes(ctx context.Context) error {
	return t.visit("API", apiTours, func(route string, visited ticket.Ticket) error {
		var body any
		switch method, path, _ := strings.Cut(route, " "); {
		case method == "PATCH":
			body = map[string]string{"title": visited.Title + " again"}
		case method == "PUT":
			body = dispatch.Person{}
		case method == "POST" && strings.HasPrefix(path, "/v1/tickets/"):
			body = dispatch.Step{Expert: visited.Resolver}
		case method == "POST":
			visited.Created = time.Time{}
			body = visited.AsFiled()
		}
		return t.Call(ctx, route, body, nil)
	})
}

// visit prints the highest median of each tour's addresses, and its slowest call.
func (t *trial) visit(face string, tours []tour, call func(route string, visited ticket.Ticket) error) error {
	for _, tour := range tours {
		var median, slowest time.Duration
		for _, route := range tour.routes {
			var times figure.Times
			for i := range visits {
				visited := t.tickets[i*len(t.tickets)/visits]
				address := strings.NewReplacer("EXPERT", url.QueryEscape(visited.Resolver), "ID", url.QueryEscape(visited.ID),
					"TITLE", url.QueryEscape(visited.Title), "WORD", url.QueryEscape(phrase.Words(visited.Title + " error")[0])).Replace(route)
				if err := times.Take(func() error { return call(address, visited) }); err != nil {
					return fmt.Errorf("%s: %w", address, err)
				}
			}
			if median, slowest = max(median, times.At(0.5)), max(slowest, times.At(1)); *each {
				figure.Print(route, figure.Time(times.At(0.5)), figure.Time(times.At(1)))
			}
		}
		figure.Print(face+": "+tour.name, figure.Time(median), figure.Time(slowest))
	}
	return nil
}
