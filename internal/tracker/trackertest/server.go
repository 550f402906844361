// Package trackertest has stand-ins for ServiceNow, Jira Cloud, Jira Data Center and GitHub, on
// loopback. They follow the vendors' documents, and have the habits that trip clients up: a clock and
// a time zone of their own, short and empty pages, cut lists, a lagging search, rate limits, tokens
// that expire, and writes that are dropped without a word.
package trackertest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/secret"
)

const (
	// Token is the one secret that the stand-ins accept.
	Token = "stand-in-s3cret"
	// Robot is the account that it is for.
	Robot = "robot"
	// skew is how far the stand-ins' clock is off: by more than polls overlap.
	skew = -20 * time.Minute
)

// zone is the account's, in which times are displayed and written ones are read.
var zone = time.FixedZone("", -8*60*60)

// Each runs a test against each kind of tracker, in parallel.
func Each(t *testing.T, test func(*testing.T, *Server)) {
	t.Parallel()
	var all sync.WaitGroup // the tests mostly wait, so they need not take turns at the cores
	for _, kind := range []string{"servicenow", "jira", "jira-dc", "github"} {
		all.Go(func() { t.Run(kind, func(t *testing.T) { test(t, New(t, kind)) }) })
	}
	all.Wait()
}

// Faults are those that a test switches on. The rest are always there.
type Faults struct {
	// Revoked refuses the token, in the service's own way. Asleep answers with a web page.
	Revoked, Asleep bool
	// ReadOnly takes the right to write away. Drops ignores writes although the right seems to be there.
	ReadOnly, Drops bool
	// NoAudit hides ServiceNow's history tables.
	NoAudit bool
	// Limited is the real time until which every request meets a rate limit.
	Limited time.Time
	// Elsewhere is an address that next-page links and redirects lead to.
	Elsewhere string
	// Intercept is called before each request, and with done set after it has taken effect, which one that
	// is refused has not: a write may meet an expired token at any time. True drops the connection.
	Intercept func(r *http.Request, done bool) (drop bool)
}

// Server is one stand-in.
type Server struct {
	*httptest.Server
	Kind string

	mutex     sync.Mutex
	faults    Faults
	ahead     time.Duration
	requests  int
	issues    []*issue
	people    map[string]string // names by id
	oauth     int               // the number of the one valid access token
	tokenFile string
}

// New starts a stand-in, which stops when the test ends.
func New(t testing.TB, kind string) *Server {
	s := &Server{Kind: kind, people: map[string]string{}, tokenFile: filepath.Join(t.TempDir(), "token")}
	if err := os.WriteFile(s.tokenFile, []byte(Token+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.idOf(Robot)
	api := map[string]func() http.Handler{"servicenow": s.serviceNow, "jira": s.jira, "jira-dc": s.jira, "github": s.gitHub}[kind]()
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.serve(api, w, r) }))
	t.Cleanup(s.Close)
	return s
}

// Config gives the settings of a read-only connection.
func (s *Server) Config() config.Connection {
	c := config.Connection{Kind: s.Kind, URL: s.URL, Token: secret.Source{File: s.tokenFile}}
	switch s.Kind {
	case "servicenow":
		c.ClientID = Robot
	case "jira":
		c.User, c.Projects = Robot, []string{"OPS"}
	case "jira-dc":
		c.Projects = []string{"OPS"}
	case "github":
		c.URL, c.Repository = s.URL+"/api/v3", "acme/desk"
	}
	return c
}

// Set replaces the faults.
func (s *Server) Set(faults Faults) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults = faults
}

// Requests counts the requests so far.
func (s *Server) Requests() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.requests
}

func (s *Server) now() time.Time { return time.Now().Add(skew + s.ahead).UTC().Truncate(time.Second) }

func (s *Server) serve(api http.Handler, w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	intercept := s.faults.Intercept
	s.mutex.Unlock()
	if intercept != nil && intercept(r, false) {
		panic(http.ErrAbortHandler)
	}
	answer := httptest.NewRecorder()
	s.answer(api, answer, r)
	if intercept != nil && answer.Code < http.StatusBadRequest && intercept(r, true) {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // the client may have gone
}

func (s *Server) answer(api http.Handler, w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests++
	w.Header().Set("Date", s.now().Format(http.TimeFormat))
	switch reads := r.Method == http.MethodGet; {
	case s.faults.Asleep:
		fmt.Fprint(w, "<html><body>Your instance is hibernating.</body></html>")
	case time.Now().Before(s.faults.Limited):
		s.limit(w, time.Until(s.faults.Limited).Truncate(time.Second)+time.Second)
	case reads && s.requests%11 == 0:
		s.limit(w, 0)
	case reads && s.requests == 13:
		http.Error(w, "bad gateway", http.StatusBadGateway)
	default:
		api.ServeHTTP(w, r)
	}
}

func (s *Server) limit(w http.ResponseWriter, wait time.Duration) {
	status := http.StatusTooManyRequests
	switch other := s.requests%2 == 0; {
	case other && s.Kind == "github":
		status = http.StatusForbidden
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(s.now().Add(wait).Unix(), 10))
	case other && s.Kind == "jira":
		w.Header().Set("X-RateLimit-Reset", s.now().Add(wait).Format(time.RFC3339))
	case other && s.Kind == "jira-dc":
		status = http.StatusServiceUnavailable
		fallthrough
	default:
		w.Header().Set("Retry-After", strconv.Itoa(int(wait.Seconds())))
	}
	send(w, status, object{"message": "Slow down."})
}

type object = map[string]any

func send(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // into memory
}

// window gives a page of a list, and never nil.
func window[T any](all []T, offset, limit int) []T {
	return append([]T{}, all[min(offset, len(all)):min(offset+limit, len(all))]...)
}

func number(r *http.Request, name string, usual int) int {
	if n, err := strconv.Atoi(r.URL.Query().Get(name)); err == nil {
		return n
	}
	return usual
}
