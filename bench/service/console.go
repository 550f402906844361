package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/phrase"
	"github.com/firsthop/firsthop/internal/servicetest"
)

// visits is how often each page is fetched. The first counts too.
const visits = 10

func console(ctx context.Context, path string) error {
	tickets, err := read(ctx, path)
	if err != nil {
		return err
	}
	s, err := serve(ctx)
	if err != nil {
		return err
	}
	defer s.Kill()
	var stored desk.Tickets
	s.Client.Jar, _ = cookiejar.New(nil) // it fails for no option
	err = errors.Join(s.Call(ctx, "GET /v1/tickets?status=closed&limit=1000", nil, &stored), fetch(ctx, s, "POST /signin", "token="+servicetest.Token))
	if err != nil || len(stored.Tickets) < visits {
		return errors.Join(err, errors.New("cannot sign in to a desk with closed tickets"))
	}
	routes := []string{
		"GET /queue", "GET /queue?view=assigned", "GET /queue?view=closed", "GET /queue?view=open&expert=EXPERT", "GET /queue?view=all&expert=EXPERT",
		"GET /queue?view=all&q=the", "GET /queue?q=WORD", "GET /queue?view=all&q=WORD", "GET /queue?view=all&q=TITLE", "GET /queue?view=open&q=the&expert=EXPERT",
		"GET /queue/ticket?id=ID", "POST /try", "GET /experts", "GET /experts?q=WORD", "GET /experts/person?name=EXPERT", "GET /experts/teams",
		"GET /performance", "GET /performance?newest=5000", "GET /performance?newest=50000", "GET /performance/backtest", "GET /performance/models",
		"GET /settings", "GET /settings/rules", "GET /settings/tokens", "GET /settings/audit", "GET /settings/connections", "GET /setup", "GET /pulse", "GET /experts/topics",
	}
	for _, route := range routes {
		var times []time.Duration
		for i := range visits {
			t, record := tickets[i*len(tickets)/visits], stored.Tickets[i*len(stored.Tickets)/visits]
			fill := strings.NewReplacer("EXPERT", url.QueryEscape(record.Expert), "ID", url.QueryEscape(record.ID),
				"TITLE", url.QueryEscape(t.Title), "WORD", url.QueryEscape(phrase.Words(t.Title + " error")[0]))
			began := time.Now()
			if err := fetch(ctx, s, fill.Replace(route), "text="+url.QueryEscape(t.Title+"\n"+t.Description)); err != nil {
				return err
			}
			times = append(times, time.Since(began))
		}
		slices.Sort(times)
		fmt.Printf("%-44s median %4d ms   slowest %4d ms\n", route, times[visits/2].Milliseconds(), times[visits-1].Milliseconds())
	}
	return nil
}

// fetch reads a whole page. Only a POST sends the form.
func fetch(ctx context.Context, s *servicetest.Service, route, form string) error {
	method, path, _ := strings.Cut(route, " ")
	if method != http.MethodPost {
		form = ""
	}
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(form))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Origin": {s.URL}, "Content-Type": {"application/x-www-form-urlencoded"}}
	response, err := s.Client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Request.URL.Path == "/signin" {
		return fmt.Errorf("%s gave %s at %s", route, response.Status, response.Request.URL.Path)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
