package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/internal/tracker/trackertest"
)

func writeFile(t *testing.T, name, format string, args ...any) string {
	path := filepath.Join(t.TempDir(), name)
	must.Do(t, os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600))
	return path
}

// trackerConfig writes a configuration that assigns and leaves notes.
func trackerConfig(t *testing.T, s *trackertest.Server) string {
	c := s.Config()
	return writeFile(t, "firsthop.yaml", `data: %q
dispatch: {mode: auto}
log: {level: debug}
connections:
  %s: {url: %q, token: {file: %q}, user: %q, client_id: %q, repository: %q, %s every: 200ms, assign: true, note: true}
`, t.TempDir(), c.Kind, c.URL, c.Token.File, c.User, c.ClientID, c.Repository, map[bool]string{true: "projects: [OPS],"}[c.Projects != nil])
}

func runs(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("firsthop", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

// importUnderKill kills each run of the import a few requests later than the one before.
func importUnderKill(t *testing.T, s *trackertest.Server, file string) (kills int) {
	for allowed := int64(1); ; allowed += allowed/2 + 1 {
		cmd, requests := exec.Command("firsthop", "connect", "import", "--config", file), atomic.Int64{}
		started := make(chan struct{})
		s.Set(trackertest.Faults{Intercept: func(_ *http.Request, done bool) bool {
			<-started
			return !done && requests.Add(1) > allowed && cmd.Process.Kill() == nil
		}})
		must.Do(t, cmd.Start())
		close(started)
		if err := cmd.Wait(); err == nil {
			return kills
		} else if kills++; requests.Load() <= allowed {
			t.Fatal(err)
		}
	}
}

// TestKillBetweenAnyTwoSteps files one ticket after another. For the nth, it kills the service at
// the nth step of its way: before each request, and after each write, before its answer.
func TestKillBetweenAnyTwoSteps(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		history := sample.History(sample.Options{Tickets: 150})
		s.Load(history)
		file, expert := trackerConfig(t, s), history[0].Route[0].Expert
		kills := importUnderKill(t, s, file)
		runs(t, "rules", "set", writeFile(t, "rules.yaml", "rules: [{name: all, words: [urgent], pin: %q}]", expert), "--config", file)
		var service *servicetest.Service
		quiet := func() error {
			var list struct{ Connections []connect.Health }
			if err := service.Call(t.Context(), "GET /v1/connections", nil, &list); err != nil || list.Connections[0].Pending > 0 || list.Connections[0].State != connect.Working {
				return fmt.Errorf("%+v: %w", list, err)
			}
			return nil
		}
		s.Set(trackertest.Faults{})
		service = serve(t, "firsthop", "serve", "--config", file)
		eventually(t, quiet)
		var ids []string
		for step, killed := int64(1), true; killed; step++ {
			var steps atomic.Int64
			var fired atomic.Bool // by the kill, or by the ticket's arrival at its end
			victim := service.Process
			s.Set(trackertest.Faults{Intercept: func(r *http.Request, done bool) bool {
				routine := regexp.MustCompile(`jql=|RELATIVE|since=|myself|oauth`).MatchString(r.RequestURI) // these come again and again
				if done && r.Method == http.MethodGet || routine && steps.Load() >= 2 || steps.Add(1) != step {
					return false
				}
				return !fired.Swap(true) && victim.Kill() == nil
			}})
			id := s.File("It is urgent", "")
			arrived := func() error {
				if w := s.Written(id); len(w.Notes) == 0 {
					return fmt.Errorf("with a kill at step %d: %+v", step, w)
				}
				return quiet()
			}
			eventually(t, func() error {
				if fired.Load() {
					return nil
				}
				return arrived()
			})
			if ids, killed = append(ids, id), fired.Swap(true); killed {
				service.Kill()
				service, kills = serve(t, "firsthop", "serve", "--config", file), kills+1
				eventually(t, arrived)
			}
		}
		for _, id := range ids {
			var story desk.Story
			must.Do(t, service.Call(t.Context(), "GET /v1/tickets/"+id, nil, &story))
			if w := s.Written(id); w.Holder != expert || w.Assignments != 1 || len(w.Notes) != 1 || story.Expert != expert {
				t.Errorf("%s is %+v in the tracker, and with %q here", id, w, story.Expert)
			}
		}
		var all desk.Tickets
		if must.Do(t, service.Call(t.Context(), "GET /v1/tickets?limit=1000", nil, &all)); len(all.Tickets) != len(history)+len(ids) || len(ids) < 9 {
			t.Errorf("%d tickets, of which %d are new", len(all.Tickets), len(ids))
		}
		t.Logf("%d kills", kills)

		s.Set(trackertest.Faults{})
		if out := runs(t, "undo", "--since", "1h", "--config", file); !strings.Contains(out, fmt.Sprintf("%d assignments taken back", len(ids))) || s.Written(ids[0]).Holder != "" {
			t.Error(out)
		}
		keepsItsSecret(t, s, service, file)
	})
}

// keepsItsSecret has the tracker refuse the token, and looks for it wherever errors go.
func keepsItsSecret(t *testing.T, s *trackertest.Server, service *servicetest.Service, file string) {
	s.Set(trackertest.Faults{Revoked: true})
	var told string
	eventually(t, func() error {
		health, metrics := fetch(t, service, "/v1/connections"), fetch(t, service, "/metrics")
		if told = health + metrics; !strings.Contains(metrics, fmt.Sprintf("firsthop_connection_up{connection=%[1]q,kind=%[1]q} 0", s.Kind)) || !strings.Contains(health, "expired") {
			return fmt.Errorf("the failure does not show: %s", health)
		}
		return nil
	})
	service.Client.Jar, _ = cookiejar.New(nil)
	signIn, _ := http.NewRequest(http.MethodPost, service.URL+"/signin", strings.NewReader("token="+servicetest.Token))
	signIn.Header = http.Header{"Origin": {service.URL}, "Content-Type": {"application/x-www-form-urlencoded"}}
	signedIn, err := service.Client.Do(signIn)
	must.Do(t, err)
	must.Do(t, signedIn.Body.Close())
	page := fetch(t, service, "/settings/connections")
	if told += page; !strings.Contains(page, "Failing") || !strings.Contains(page, "have expired") || !strings.Contains(page, "Lag: ") {
		t.Errorf("the console does not show the failure: %.3000s", page)
	}
	log, err := service.Stop()
	must.Do(t, err)
	checked, err := exec.Command("firsthop", "connect", "check", "--config", file).CombinedOutput()
	if err == nil || !strings.Contains(string(checked), "FAILED  sign in") || !strings.Contains(log, "a connection failed") || strings.Contains(told+log+string(checked), trackertest.Token) {
		t.Errorf("the check says %s and the log %.2000s", checked, log)
	}
}

func fetch(t *testing.T, service *servicetest.Service, path string) string {
	request, err := http.NewRequest(http.MethodGet, service.URL+path, nil)
	must.Do(t, err)
	request.Header.Set("Authorization", "Bearer "+servicetest.Token)
	response, err := service.Client.Do(request)
	must.Do(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must.Do(t, err)
	return string(body)
}
