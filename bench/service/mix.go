package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/phrase"
	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/ticket"
)

// mixClients each take one ticket a second through the desk.
const mixClients = 4

// mix is the soak's load: all that a desk is asked in a day, with a history's tickets under new ids.
type mix struct {
	tickets                       []ticket.Ticket
	errands, stored, sent, failed atomic.Int64
}

func newMix(history []ticket.Ticket) *mix {
	m := &mix{}
	m.stored.Store(int64(len(history)))
	m.tickets = slices.DeleteFunc(history, func(t ticket.Ticket) bool { return !t.IsResolved() || t.Title == "" })
	return m
}

// start keeps the load on until stop is called.
func (m *mix) start(ctx context.Context, s *servicetest.Service) (stop func(), err error) {
	err = signIn(ctx, s)
	running, cancel := context.WithCancel(ctx)
	var clients sync.WaitGroup
	for range mixClients {
		clients.Go(func() {
			for tick := time.Tick(time.Second); running.Err() == nil; <-tick {
				m.errand(ctx, s, int(m.errands.Add(1)))
			}
		})
	}
	return func() { cancel(); clients.Wait() }, err
}

func (m *mix) count(route string, err error) {
	if m.sent.Add(1); err != nil && !errors.Is(err, context.Canceled) {
		m.failed.Add(1)
		fmt.Printf("%s: %v\n", route, err)
	}
}

func (m *mix) errand(ctx context.Context, s *servicetest.Service, n int) {
	call := func(route string, body any) { m.count(route, s.Call(ctx, route, body, nil)) }
	t, other := m.tickets[n%len(m.tickets)], m.tickets[7*n%len(m.tickets)]
	filed := t.AsFiled()
	filed.ID, filed.Created = fmt.Sprint("soak-", n), time.Time{}
	path := "POST /v1/tickets/" + filed.ID
	for range 3 {
		call("POST /v1/rank", filed)
	}
	call("POST /v1/rank?explain=true", other.AsFiled())
	call("POST /v1/tickets", filed)
	m.stored.Add(1)
	if n%3 == 0 {
		call(path+"/assign", dispatch.Step{Expert: other.Resolver})
		call(path+"/decline", dispatch.Step{Note: "not mine"})
	}
	call(path+"/assign", dispatch.Step{Expert: t.Resolver})
	if n%50 != 0 { // the others time out
		call(path+"/resolve", dispatch.Step{Note: t.Resolution})
	}
	word := url.QueryEscape(phrase.Words(other.Title + " error")[0])
	call("GET /v1/tickets?q="+word, nil)

	// Each group of alerts fires nine times, and clears.
	status := map[bool]string{false: "firing", true: "resolved"}[n%10 == 9]
	call("POST /v1/hooks/alertmanager", fmt.Appendf(nil,
		`{"status": %q, "groupKey": "group %d", "alerts": [{"labels": {"alertname": "DiskFull", "instance": "node-%d"}, "startsAt": "2026-01-01T00:00:00Z"}]}`, status, n/10, n%97))
	if n%10 == 9 {
		m.stored.Add(1)
	}
	if n%200 == 0 {
		call("PUT /v1/experts/"+url.PathEscape(other.Resolver), dispatch.Person{MaxOpen: 100})
	}
	pages := []string{
		"GET /queue", "GET /queue?view=all&q=" + word, "GET /queue/ticket?id=" + filed.ID, "POST /try", "GET /experts", "GET /pulse",
		"GET /experts/topics", "GET /performance", "GET /performance/models", "GET /settings/connections", "GET /settings/audit",
	}
	page := pages[n%len(pages)]
	route, _, _ := strings.Cut(page, "?")
	m.count(route, fetch(ctx, s, page, "text="+url.QueryEscape(t.Title)))
}
