package web_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/web"
	"github.com/firsthop/firsthop/ticket"
)

const patience = 90 * time.Second

var (
	admin   = desk.Operator("root")
	experts = []string{"ana", "bo", "cy", "hana"}
	topics  = []string{"VPN tunnel drops at the gateway", "printer jams and toner is empty", "database backup job fails", "salary grievance about my payslip"}
)

// history has each expert resolve their own topic. Every fifth ticket goes to the next expert first.
func history(count int) []ticket.Ticket {
	start := time.Now().UTC().Add(-time.Duration(count+1) * time.Hour).Truncate(time.Hour)
	tickets := make([]ticket.Ticket, count)
	for i := range tickets {
		n, at := (i+i/7)%4, start.Add(time.Duration(i)*time.Hour)
		route := []ticket.Hop{{Expert: experts[n], At: at.Add(time.Minute)}}
		if i%5 == 0 {
			route = append([]ticket.Hop{{Expert: experts[(n+1)%4], At: at, Note: "not mine"}}, route...)
		}
		tickets[i] = ticket.Ticket{
			ID: fmt.Sprint("H", i), Created: at, Resolved: at.Add(30 * time.Minute), Title: topics[n], Route: route, Resolver: experts[n], Resolution: "mended it",
		}
	}
	return tickets
}

// site is a desk with its console, on a port of its own.
type site struct {
	*desk.Desk
	t       *testing.T
	url     string
	console *web.Console
}

func serve(t *testing.T, settings config.Console) *site {
	d := must.Get(desk.Open(t.Context(), desk.Options{Location: store.Location{Folder: t.TempDir()}}))
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	if settings.URL == "" {
		settings.URL = server.URL
	}
	console := must.Get(web.Register(mux, d, web.Options{Console: settings, InFlight: 64, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}))
	t.Cleanup(func() {
		server.Close()
		must.Do(t, console.Close())
		must.Do(t, d.Close())
	})
	return &site{d, t, server.URL, console}
}

func (s *site) learn(tickets []ticket.Ticket) *site {
	must.Get(s.Import(s.t.Context(), admin, tickets, nil))
	must.Do(s.t, s.Train(s.t.Context(), admin, nil, nil))
	return s
}

func trained(t *testing.T) *site { return serve(t, config.Console{}).learn(history(160)) }

// token makes one that is named after its role.
func (s *site) token(role desk.Role) string {
	return must.Get(s.CreateToken(s.t.Context(), admin, desk.Caller{Name: string(role), Role: role}))
}

func (s *site) file(id, title string) {
	_, _, err := s.File(s.t.Context(), admin, ticket.Ticket{ID: id, Title: title})
	must.Do(s.t, err)
}

func (s *site) story(id string) *desk.Story { return must.Get(s.Ticket(s.t.Context(), admin, id)) }

// client sends what a browser without script would.
type client struct {
	*site
	http *http.Client
}

type answer struct {
	*http.Response
	text string
}

func (s *site) stranger() client { return client{s, &http.Client{Jar: must.Get(cookiejar.New(nil))}} }

func (s *site) as(role desk.Role) client {
	c := s.stranger()
	c.post("/signin", "token", s.token(role)).has(s.t, http.StatusOK, "Sign out")
	return c
}

func (c client) send(method, path, body string, headers ...string) answer {
	request := must.Get(http.NewRequest(method, c.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.http.Do(request)
	must.Do(c.t, err)
	defer response.Body.Close()
	return answer{response, string(must.Get(io.ReadAll(response.Body)))}
}

func (c client) get(path string) answer { return c.send(http.MethodGet, path, "") }

func (c client) post(path string, fields ...string) answer {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return c.send(http.MethodPost, path, form.Encode(), "Origin", c.url)
}

func (a answer) has(t *testing.T, status int, texts ...string) answer {
	t.Helper()
	if a.StatusCode != status {
		t.Fatalf("%s gave %d, want %d:\n%s", a.Request.URL, a.StatusCode, status, a.text)
	}
	for _, text := range texts {
		if !strings.Contains(a.text, text) {
			t.Fatalf("%s lacks %q:\n%s", a.Request.URL, text, a.text)
		}
	}
	return a
}

func (a answer) asksToSignIn() bool { return a.Request.URL.Path == "/signin" }
