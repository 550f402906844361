package api_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/firsthop/firsthop/internal/api"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/internal/store"
)

// service is the API over a small desk, with tokens under the first letters of their roles.
type service struct {
	*http.ServeMux
	tokens map[string]string
	log    strings.Builder
}

func newService(t testing.TB, inFlight, perSecond int) *service {
	s, root := &service{ServeMux: http.NewServeMux(), tokens: map[string]string{"?": "fh_wrong"}}, desk.Operator("test")
	log := slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	d := must.Get(desk.Open(t.Context(), desk.Options{Location: store.Location{Folder: t.TempDir()}, Log: log}))
	t.Cleanup(func() { must.Get(0, d.Close()) })
	must.Get(d.Import(t.Context(), root, sample.History(sample.Options{Tickets: 100}), nil))
	must.Get(0, d.Train(t.Context(), root, nil, nil))
	for _, role := range desk.ToRank {
		s.tokens[string(role[:1])] = must.Get(d.CreateToken(t.Context(), root, desk.Caller{Name: string(role), Role: role}))
	}
	api.Register(s.ServeMux, d, api.Options{InFlight: inFlight, PerSecond: perSecond, Metrics: prometheus.NewRegistry(), Log: log})
	return s
}

func (s *service) send(role, route string, body io.Reader) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	request, answer := httptest.NewRequest(method, path, body), httptest.NewRecorder()
	if role != "" {
		request.Header.Set("Authorization", "Bearer "+s.tokens[role])
	}
	s.ServeHTTP(answer, request)
	return answer
}

// routes reads the OpenAPI document, and says of each route whether it takes a body.
func (s *service) routes() map[string]bool {
	var document struct {
		Paths map[string]map[string]struct{ RequestBody any }
	}
	must.Get(0, json.Unmarshal(s.send("a", "GET /openapi.json", nil).Body.Bytes(), &document))
	routes := map[string]bool{}
	for path, operations := range document.Paths {
		for method, operation := range operations {
			routes[strings.ToUpper(method)+" "+path] = operation.RequestBody != nil
		}
	}
	return routes
}

func filled(route string) string {
	return regexp.MustCompile(`\{\w+\}`).ReplaceAllString(strings.Replace(route, "hooks/{name}", "hooks/alertmanager", 1), "1")
}

const calendar = "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART;VALUE=DATE:20260101\r\nRRULE:FREQ=DAILY\r\nSUMMARY:kim\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"

// walk holds every route, in an order in which each succeeds, with the roles that may use it.
var walk = []struct{ route, roles, body string }{
	{"GET /healthz", "anyone", ""},
	{"GET /readyz", "anyone", ""},
	{"GET /openapi.json", "vida", ""},
	{"GET /metrics", "vda", ""},
	{"GET /v1/status", "vda", ""},
	{"POST /v1/rank", "vida", `{"title": "secret words", "route": [], "resolver": "", "fields": null}`},
	{"POST /v1/tickets", "ida", `{"id": "1", "title": "secret words"}`},
	{"GET /v1/tickets", "vda", ""},
	{"GET /v1/tickets/{id}", "vda", ""},
	{"GET /v1/tickets/{id}/why", "vda", ""},
	{"PATCH /v1/tickets/{id}", "ida", `{"type": "Network"}`},
	{"POST /v1/tickets/{id}/assign", "da", `{"expert": "kim", "at": "2026-03-01T09:00:00Z"}`},
	{"POST /v1/tickets/{id}/accept", "da", ""},
	{"POST /v1/tickets/{id}/decline", "da", `{"expert": "kim", "note": "secret words"}`},
	{"POST /v1/tickets/{id}/resolve", "da", `{"expert": "lee"}`},
	{"POST /v1/tickets/{id}/reopen", "da", "{}"},
	{"POST /v1/tickets/{id}/cancel", "ida", ""},
	{"GET /v1/experts", "vda", ""},
	{"GET /v1/roster", "vda", ""},
	{"PUT /v1/roster", "da", `{"people": [{"name": "kim"}]}`},
	{"PUT /v1/experts/{name}", "da", `{"max_open": 3}`},
	{"DELETE /v1/experts/{name}", "da", ""},
	{"PUT /v1/teams/{name}", "da", `{"members": ["kim"]}`},
	{"PUT /v1/teams/{name}/rota", "da", calendar},
	{"DELETE /v1/teams/{name}/rota", "da", ""},
	{"DELETE /v1/teams/{name}", "da", ""},
	{"GET /v1/rules", "vda", ""},
	{"PUT /v1/rules", "da", `{"rules": []}`},
	{"POST /v1/rules", "da", `{"name": "1", "type": "Network", "pin": "kim"}`},
	{"DELETE /v1/rules/{name}", "da", ""},
	{"GET /v1/policy", "vda", ""},
	{"PATCH /v1/policy", "a", `{"mode": "auto"}`},
	{"POST /v1/pause", "da", ""},
	{"GET /v1/models", "vda", ""},
	{"POST /v1/models", "a", ""},
	{"POST /v1/models/{id}/promote", "a", ""},
	{"POST /v1/models/rollback", "a", ""},
	{"GET /v1/tokens", "a", ""},
	{"POST /v1/tokens", "a", `{"name": "1", "role": "viewer"}`},
	{"DELETE /v1/tokens/{name}", "a", ""},
	{"POST /v1/hooks/{name}", "ida", `{"alerts": [{"labels": {"alertname": "secret words"}}]}`},
	{"GET /v1/connections", "a", ""},
	{"GET /v1/audit", "a", ""},
	{"PUT /v1/experts/{name}", "da", `{}`}, // only someone known can be forgotten
	{"POST /v1/experts/{name}/forget", "a", ""},
}

func TestEveryRouteWithEachRole(t *testing.T) {
	for _, role := range []string{"", "?", "v", "i", "d", "a"} {
		s := newService(t, 100, 1000)
		unwalked := s.routes()
		for _, step := range walk {
			want := http.StatusOK
			switch {
			case step.roles == "anyone":
			case role == "" || role == "?":
				want = http.StatusUnauthorized
			case !strings.Contains(step.roles, role):
				want = http.StatusForbidden
			case step.route == "POST /v1/models/rollback":
				want = http.StatusConflict
			}
			got := s.send(role, filled(step.route), strings.NewReader(step.body))
			if got.Code != want && (want != http.StatusOK || got.Code/100 != 2) {
				t.Errorf("%s as %q: %d %s, want %d", step.route, role, got.Code, got.Body, want)
			}
			if got.Code >= 400 { // the administrator keeps the walk going
				if s.send("a", filled(step.route), strings.NewReader(step.body)); got.Header().Get("Content-Type") != "application/problem+json" {
					t.Errorf("%s as %q is refused with %v", step.route, role, got.Header())
				}
			}
			delete(unwalked, step.route)
		}
		if len(unwalked) > 0 {
			t.Fatalf("the walk leaves out %v", slices.Collect(maps.Keys(unwalked)))
		}
		s.send("a", "GET /v1/tickets?q=secret", nil)
		if told := s.log.String() + s.send("a", "GET /metrics", nil).Body.String(); strings.Contains(told, "secret") || strings.Contains(told, "fh_") {
			t.Errorf("the log or the metrics hold a ticket's words or a token:\n%s", told)
		}
	}
}

func TestBadBodiesAreRefusedOnEveryRoute(t *testing.T) {
	s := newService(t, 100, 1000)
	s.send("a", "POST /v1/tickets", strings.NewReader(`{"id": "1", "title": "x"}`))
	s.send("a", "PUT /v1/teams/1", strings.NewReader(`{}`))
	for route, takesBody := range s.routes() {
		for name, body := range map[string]string{
			"cut": `{"title": "x`, "of another type": `[1]`, "with an unknown key": `{"titel": "x"}`, "binary": "\xff\x00\xfe",
			"deep": strings.Repeat(`{"a":`, 50_000), "huge": `{"title": "` + strings.Repeat("x", 9<<20) + `"}`,
		} {
			if !takesBody {
				break
			}
			if name == "huge" && strings.Contains(route, "/hooks/") {
				body = strings.Repeat(body, 4)
			}
			got := s.send("a", filled(route), strings.NewReader(body))
			if got.Code/100 != 4 || got.Code == http.StatusNotFound || name == "huge" && got.Code != http.StatusRequestEntityTooLarge {
				t.Errorf("%s, %s: %d %.200s", route, name, got.Code, got.Body)
			}
		}
	}
	for route, body := range map[string]string{
		"GET /v1/tickets?status=opne": "", "GET /v1/tickets?cursor=x": "", "GET /v1/tickets?limit=1001": "", "GET /v1/tickets?expert=%00": "",
		"GET /v1/tickets?search=x": "", "GET /v1/tickets/%00%ff": "", "POST /v1/rank?top=-1": `{"title": "x"}`, "POST /v1/rank": `{}`,
		"POST /v1/tickets": `{"title": "x", "status": "done"}`, "POST /v1/tickets/1/assign": `{"expert": "kim", "at": "yesterday"}`,
		"PATCH /v1/policy": `{"precision": 80}`, "PUT /v1/experts/kim": `{"time_zone": "Paris"}`,
	} {
		if got := s.send("a", route, strings.NewReader(body)); got.Code != http.StatusUnprocessableEntity {
			t.Errorf("%s: %d %s", route, got.Code, got.Body)
		}
	}
	if got := s.send("a", "POST /v1/rank", strings.NewReader(`{"title": "x", "title": "y"}`)); got.Code != http.StatusBadRequest {
		t.Errorf("a repeated key: %d %s", got.Code, got.Body)
	}
}

func TestFloodsAreToldToComeBack(t *testing.T) {
	s := newService(t, 1, 5)
	told := func(got *httptest.ResponseRecorder, status int) bool {
		return got.Code == status && got.Header().Get("Retry-After") != ""
	}

	slow, writer := io.Pipe()
	done := make(chan int)
	go func() { done <- s.send("a", "POST /v1/rank", slow).Code }()
	fmt.Fprint(writer, `{"title": `) // returns once that request is being served
	if got := s.send("v", "GET /v1/rules", nil); !told(got, http.StatusServiceUnavailable) || s.send("", "GET /healthz", nil).Code != http.StatusOK {
		t.Errorf("with no room: %d %s", got.Code, got.Body)
	}
	fmt.Fprint(writer, `"x"}`)
	if must.Get(0, writer.Close()); <-done != http.StatusOK {
		t.Error("the slow request failed")
	}

	limited := false
	for i := 0; i < 1000 && !limited; i++ {
		limited = told(s.send("v", "GET /v1/rules", nil), http.StatusTooManyRequests)
	}
	if !limited || s.send("d", "GET /v1/rules", nil).Code != http.StatusOK {
		t.Error("one token's flood was not limited, or limited another token")
	}
}

func FuzzTickets(f *testing.F) {
	s := newService(f, 100, 1<<30)
	for _, step := range walk {
		f.Add(step.body)
	}
	f.Add(`{"id": "x", "title": "\u0000", "created": "0000-01-01T00:00:00+23:00", "fields": {"due": "9999-12-31T23:59:59-23:00"}}`)
	f.Fuzz(func(t *testing.T, body string) {
		s.log.Reset()
		for _, route := range []string{"POST /v1/rank?explain=true", "POST /v1/tickets", "PUT /v1/roster", "PATCH /v1/policy"} {
			if got := s.send("a", route, strings.NewReader(body)); got.Code >= 500 {
				t.Fatalf("%s: %d %s\n%s", route, got.Code, got.Body, &s.log)
			}
		}
	})
}
