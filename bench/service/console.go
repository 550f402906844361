package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/ticket"
)

var consoleTours = []tour{
	{"a step by its button", []string{"POST /queue/reopen?id=ID", "POST /queue/assign?id=ID&expert=EXPERT"}},
	{"the queue", []string{
		"GET /queue", "GET /queue?view=assigned", "GET /queue?view=closed", "GET /queue?view=open&expert=EXPERT", "GET /queue?view=all&expert=EXPERT", "GET /pulse",
	}},
	{"searches", []string{
		"GET /queue?view=all&q=the", "GET /queue?q=WORD", "GET /queue?view=all&q=WORD", "GET /queue?view=all&q=TITLE", "GET /queue?view=open&q=the&expert=EXPERT",
	}},
	{"a ticket, and Try it", []string{"GET /queue/ticket?id=ID", "POST /try"}},
	{"experts", []string{"GET /experts", "GET /experts?q=WORD", "GET /experts/person?name=EXPERT", "GET /experts/teams", "GET /experts/topics"}},
	{"performance", []string{
		"GET /performance", "GET /performance?newest=5000", "GET /performance?newest=50000", "GET /performance/backtest", "GET /performance/models",
	}},
	{"settings", []string{"GET /settings", "GET /settings/rules", "GET /settings/tokens", "GET /settings/audit", "GET /settings/connections", "GET /setup"}},
}

func (t *trial) console(ctx context.Context) error {
	if err := signIn(ctx, t.Service); err != nil {
		return err
	}
	return t.visit("Console", consoleTours, func(route string, visited ticket.Ticket) error {
		_, query, _ := strings.Cut(route, "?")
		return fetch(ctx, t.Service, route, query+"&text="+url.QueryEscape(visited.Title+"\n"+visited.Description))
	})
}

func signIn(ctx context.Context, s *servicetest.Service) error {
	s.Client.Jar, _ = cookiejar.New(nil) // it fails for no option
	return fetch(ctx, s, "POST /signin", "token="+servicetest.Token)
}

// fetch reads a whole page. Only a POST sends the form.
func fetch(ctx context.Context, s *servicetest.Service, route, form string) error {
	if !strings.HasPrefix(route, http.MethodPost) {
		form = ""
	}
	_, err := page(ctx, s, route, "application/x-www-form-urlencoded", strings.NewReader(form))
	return err
}

func page(ctx context.Context, s *servicetest.Service, route, contentType string, body io.Reader) (string, error) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, body)
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"Origin": {s.URL}, "Content-Type": {contentType}}
	response, err := s.Client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Request.URL.Path == "/signin" {
		return "", fmt.Errorf("%s gave %s at %s", route, response.Status, response.Request.URL.Path)
	}
	html, err := io.ReadAll(response.Body)
	return string(html), err
}
