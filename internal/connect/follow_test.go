package connect_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/trackertest"
	"github.com/firsthop/firsthop/ticket"
)

func TestFollowingReadsAndNeverWrites(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		s.Load(history(30))
		c := following(s, false)
		c.Prefix = "x-"
		f := open(t, storetest.SQLite(t), config.Connections{"t": c}).start()
		f.settle()
		id := s.File("vpn is down", "")
		f.settle()
		if story := f.story("x-" + id); story.Expert != "ana" || story.Decision.Model == 0 {
			t.Errorf("the new ticket is %+v", story)
		}
		s.Assign(id, "bo")
		s.Comment(id, "bo", "Not mine.")
		s.Assign(id, "cy")
		s.Resolve(id, "Restarted it.")
		f.settle()
		story := f.story("x-" + id)
		if got := fmt.Sprintln(story.Status, story.Resolver, story.Resolution, len(story.Route), story.Route[0].Note); got != "closed cy Restarted it. 2 Not mine.\n" {
			t.Errorf("it ended as %s", got)
		}
		if f.settle(); len(f.story("x-"+id).History) != len(story.History) || s.Written(id).Assignments > 0 {
			t.Error("polling again changed the ticket, or something was written")
		}

		for _, outage := range []trackertest.Faults{{Revoked: true}, {Asleep: true}} {
			began := time.Now()
			s.Set(outage)
			id = s.File("printer is down", "")
			must.Eventually(t, "the outage shows", func() bool { h := f.health(); return h.State == connect.Failing && h.Failed.After(began) })
			mark := must.Get(f.Desk.Connection(t.Context(), admin, "t")).Sync.Current
			time.Sleep(400 * time.Millisecond)
			h, now := f.health(), must.Get(f.Desk.Connection(t.Context(), admin, "t")).Sync.Current
			if !now.Equal(mark) || h.Lag < 0.4 || strings.Contains(h.Error, trackertest.Token) || !strings.Contains(h.Error, map[bool]string{true: "expired", false: "asleep"}[outage.Revoked]) {
				t.Errorf("in an outage, the health is %+v, and the polls went on by %v", h, now.Sub(mark))
			}
			s.Set(trackertest.Faults{})
			if f.settle(); f.story("x-"+id).Expert != "bo" || f.health().State != connect.Working {
				t.Errorf("after the outage: %+v", f.health())
			}
		}
	})
}

func TestASignedDeliveryStartsAPoll(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		if s.Kind == "servicenow" { // it signs nothing, and calls with a token
			return
		}
		c := s.Config()
		c.Secret, c.Every = secretFile(t, "key"), dispatch.Day
		f := open(t, storetest.SQLite(t), config.Connections{"t": c}).start()
		must.Eventually(t, "the first poll is over", func() bool { return f.health().State == connect.Working })
		id, body := s.File("vpn is down", ""), []byte(`{"issue": {"number": 99, "key": "OPS-99", "title": "forged"}}`)
		header := map[bool]string{true: "X-Hub-Signature-256", false: "X-Hub-Signature"}[s.Kind == "github"]
		for range 2 {
			must.Get(f.Deliver(t.Context(), admin, connect.Delivery{Hook: "t", Body: body, Header: http.Header{header: {"sha256=" + secret.Sign("key", body)}}.Get}))
			must.Eventually(t, "the ticket has come", func() bool { return f.story(id).Expert == "ana" })
		}
		if story := f.story(id); len(story.History) != 1 || f.story("99").ID+f.story("OPS-99").ID != "" {
			t.Errorf("the deliveries made %+v", story.History)
		}
	})
}

func TestTwoReplicasWriteOnce(t *testing.T) {
	t.Parallel()
	location, s := storetest.Postgres(t), trackertest.New(t, "jira")
	s.Load(history(30))
	connections := config.Connections{"t": following(s, true)}
	a, b := open(t, location, connections).start(), open(t, location, connections).start()
	a.settle()
	var ids []string
	for range 8 {
		ids = append(ids, s.File("vpn is down", ""))
	}
	b.settle()
	for _, id := range ids {
		if w := s.Written(id); w.Assignments != 1 || len(w.Notes) != 1 {
			t.Errorf("%s: %+v", id, w)
		}
	}
}

func TestCredentialsStayOnTheirHost(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		var reached atomic.Bool
		elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
		defer elsewhere.Close()
		ids, client := s.Load(history(3)), must.Get(connect.NewClient(s.Config()))
		issue := must.Get(client.Read(t.Context(), ids[0]))
		s.Set(trackertest.Faults{Elsewhere: elsewhere.URL})
		errWrite := client.Note(t.Context(), issue, "text")
		if _, errLink := client.List(t.Context(), tracker.Query{Cursor: elsewhere.URL}); s.Kind == "github" && errLink == nil {
			t.Error("a link to another host was followed")
		}
		if errWrite == nil || reached.Load() {
			t.Errorf("another host was reached: %v, %v", reached.Load(), errWrite)
		}
	})
}

func TestCheckSaysWhatIsMissing(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		s.Load(append(history(3), pingPong(time.Now().Add(-100*time.Hour))))
		failures := func(faults trackertest.Faults) (failed string) {
			s.Set(faults)
			hub := must.Get(connect.New(config.Connections{"t": following(s, true)}, nil))
			must.Do(t, hub.Check(t.Context(), nil, false, func(_, _ string, findings []tracker.Finding) {
				for _, finding := range findings {
					if finding.Err != nil {
						failed += fmt.Sprintln(finding.Test, finding.Err, finding.Mend)
					}
				}
			}))
			return failed
		}
		missing := map[string]string{"servicenow": "read sys_audit", "github": "assign issues"}[s.Kind]
		for want, faults := range map[string]trackertest.Faults{
			"sign in the credentials are wrong": {Revoked: true}, map[bool]string{true: "Assign Issues in OPS", false: missing}[missing == ""]: {ReadOnly: true, NoAudit: true},
		} {
			if got := strings.Replace(failures(faults), "reading sys_user: ", "", 1); !strings.HasPrefix(got, want) || strings.Contains(got, trackertest.Token) {
				t.Errorf("with %+v: %s", faults, got)
			}
		}
		if got := failures(trackertest.Faults{}); got != "" {
			t.Error(got)
		}
	})
}

func TestSwitchingWritingOnMakesANewBacklog(t *testing.T) {
	t.Parallel()
	s, location := trackertest.New(t, "jira"), storetest.SQLite(t)
	s.Load(history(3))
	reading := open(t, location, config.Connections{"t": following(s, false)}).start()
	reading.settle()
	old := s.File("nobody knows", "")
	s.Comment(old, "kim", "Anyone?")
	reading.settle()
	reading.close()
	f := open(t, location, config.Connections{"t": following(s, true)}).start()
	f.settle()
	must.Get(f.Desk.Assign(t.Context(), admin, old, dispatch.Step{Expert: "ana"}))
	f.settle()
	if actions := must.Get(f.Desk.Actions(t.Context(), admin, desk.Page{})); s.Written(old).Holder != "" || actions[0].State != store.Skipped || f.story(old).Status != ticket.Open {
		t.Errorf("the backlog was touched: %+v", actions)
	}
}
