package connect_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/trackertest"
	"github.com/firsthop/firsthop/ticket"
)

// writing starts a desk that writes to a tracker, which has a history and one open ticket from before.
func writing(t *testing.T, s *trackertest.Server, c config.Connection) (f *fixture, backlog string) {
	tickets := history(30)
	ids := s.Load(append(tickets, ticket.Ticket{Title: "vpn is old", Created: tickets[29].Created, Status: ticket.Open}))
	f = open(t, storetest.SQLite(t), config.Connections{"t": c}).start()
	f.settle()
	return f, ids[30]
}

// expect compares a ticket's holder and the robot's assignments and notes in the tracker, and its holder and stage on the desk.
func (f *fixture) expect(s *trackertest.Server, id, want string) {
	f.t.Helper()
	w, story := s.Written(id), f.story(id)
	if got := fmt.Sprintf("%s %d %d | %s %s", w.Holder, w.Assignments, len(w.Notes), story.Expert, story.Stage); got != want {
		f.t.Errorf("%s (%s) is %q, want %q; last error: %s", id, story.Title, got, want, f.health().Error)
	}
}

// once runs something at the first request that a test picks, and drops that request's connection if it says so.
func once(s *trackertest.Server, picks func(*http.Request, bool) bool, drop func() bool) {
	var first sync.Once
	s.Set(trackertest.Faults{Intercept: func(r *http.Request, done bool) (dropped bool) {
		if picks(r, done) {
			first.Do(func() { dropped = drop() })
		}
		return dropped
	}})
}

func isLookup(r *http.Request, _ bool) bool {
	return slices.ContainsFunc([]string{"/assignable/", "/assignees/", "active%3Dtrue"}, func(part string) bool { return strings.Contains(r.RequestURI, part) })
}

func TestWritingBack(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		f, backlog := writing(t, s, following(s, true))
		s.Comment(backlog, "kim", "Anyone?")
		routed, taken, stranger, worked := s.File("vpn @everyone [code]<b>{noformat}", ""), s.File("vpn too", "cy"), s.File("stranger", ""), s.File("printer", "")
		f.settle()
		f.expect(s, backlog, " 0 0 |  waiting")
		f.expect(s, routed, "ana 1 1 | ana assigned")
		f.expect(s, taken, "cy 0 0 | cy accepted")
		f.expect(s, stranger, " 0 0 |  waiting")
		w, story := s.Written(routed), f.story(routed)
		if w.Public || !tracker.IsOwnNote(w.Notes[0]) || len(story.History) != 1 || len(story.Unconfirmed) != 1 || story.Route[0].Note != "" {
			t.Errorf("the note is %+v, and the echo made %+v", w, story.History)
		}

		s.Comment(worked, "bo", "On it.")
		must.Get(f.Desk.Assign(t.Context(), admin, routed, dispatch.Step{Expert: "cy"}))
		f.settle()
		f.expect(s, worked, "bo 1 1 | bo accepted")
		f.expect(s, routed, "cy 2 1 | cy assigned")
		must.Get(f.Desk.Decline(t.Context(), admin, routed, dispatch.Step{}))
		s.Comment(routed, "kim", "Any news?")
		f.settle()
		f.expect(s, routed, "cy 2 1 |  waiting")
		s.Assign(routed, "")
		f.settle()
		f.expect(s, routed, " 2 1 |  waiting")
	})
}

func TestWritesThatGoWrong(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		f, _ := writing(t, s, following(s, true))
		filed := make(chan string, 1)
		once(s, isLookup, func() bool { s.Assign(<-filed, "cy"); return false })
		beaten := s.File("vpn, which a person is quicker with", "")
		filed <- beaten
		f.settle()
		f.expect(s, beaten, "cy 0 0 | cy accepted")

		s.Set(trackertest.Faults{Drops: true})
		dropped := s.File("vpn, dropped", "")
		f.settle()
		if f.expect(s, dropped, " 0 0 |  waiting"); !strings.Contains(f.health().Error, "changed nothing") {
			t.Errorf("the health is %+v", f.health())
		}

		made := func(r *http.Request, done bool) bool {
			return done && r.Method != http.MethodGet && !strings.Contains(r.URL.Path, "oauth")
		}
		once(s, made, func() bool { return true })
		unanswered := s.File("vpn, unanswered", "")
		f.settle()
		f.expect(s, unanswered, "ana 1 1 | ana assigned")

		once(s, made, func() bool { s.Assign(<-filed, ""); return true })
		refused := s.File("vpn, unanswered and then unassigned by a person", "")
		filed <- refused
		f.settle()
		f.expect(s, refused, " 1 0 |  waiting")

		once(s, isLookup, func() bool { return f.Desk.Pause(t.Context(), admin) != nil })
		paused := s.File("vpn, on its way when the desk is paused", "")
		f.settle()
		f.expect(s, paused, " 0 0 |  waiting")
	})
}

func TestAPersonWhoAssignsJustBeforeTheWriteKeepsTheirChoice(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		f, _ := writing(t, s, following(s, true))
		for _, answerLost := range []bool{false, true} {
			filed := make(chan string, 1)
			var before, after sync.Once
			s.Set(trackertest.Faults{Intercept: func(r *http.Request, done bool) (drop bool) {
				if r.Method != http.MethodGet && !strings.Contains(r.URL.Path, "oauth") {
					if before.Do(func() { s.Assign(<-filed, "cy") }); done {
						after.Do(func() { drop = answerLost })
					}
				}
				return drop
			}})
			id := s.File("vpn", "")
			filed <- id
			f.settle()
			f.expect(s, id, "cy 2 0 | cy accepted")
		}
	})
}

func TestAnIssueThatChangesWhileItIsReadGetsNoFalseHop(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		client, id := must.Get(connect.NewClient(s.Config())), s.File("vpn", "")
		s.Assign(id, "ana")
		once(s, func(r *http.Request, _ bool) bool {
			return strings.HasSuffix(r.URL.Path, "/timeline") || strings.HasSuffix(r.URL.Path, "/sys_audit")
		}, func() bool { s.Assign(id, "bo"); return false })
		want := "ana 1" // Jira gives both in one answer
		if !strings.HasPrefix(s.Kind, "jira") {
			want = "bo 2"
		}
		if issue := must.Get(client.Read(t.Context(), id)); fmt.Sprint(issue.Holder, " ", len(issue.Route)) != want {
			t.Errorf("%s has it, after %v", issue.Holder, issue.Route)
		}
	})
}

func TestARefusedWriteDoesNotCountAsMade(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		client := must.Get(connect.NewClient(s.Config()))
		issue := must.Get(client.Read(t.Context(), s.File("vpn", "")))
		s.Set(trackertest.Faults{Revoked: true, Intercept: func(r *http.Request, done bool) bool {
			if done {
				t.Errorf("%s %s is said to have taken effect", r.Method, r.URL.Path)
			}
			return false
		}})
		if client.Note(t.Context(), issue, "text") == nil {
			t.Error("the write was not refused")
		}
	})
}

func TestUndo(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		c := following(s, true)
		c.Inbox = []string{"triage"}
		f, _ := writing(t, s, c)
		must.Do(t, f.Desk.SetPolicy(t.Context(), admin, map[string]any{"go_on": true}))
		early := s.File("vpn", "")
		f.settle()
		since := time.Now()
		plain, inbox, commented, again, accepted := s.File("vpn", ""), s.File("vpn", "triage"), s.File("vpn", ""), s.File("vpn", ""), s.File("vpn", "")
		f.settle()
		f.expect(s, inbox, "ana 1 1 | ana assigned")
		s.Comment(commented, "kim", "Thanks for looking.")
		s.Assign(again, "bo")
		s.Assign(again, "ana")
		must.Get(f.Desk.Accept(t.Context(), admin, accepted, dispatch.Step{}))
		undo := func(dryRun bool) (undone []string) {
			must.Do(t, f.Undo(t.Context(), admin, since, dryRun, func(u connect.Undone) {
				if must.Do(t, u.Err); u.Left == "" {
					undone = append(undone, u.Ticket)
				}
			}))
			slices.Sort(undone)
			return undone
		}
		want := fmt.Sprint([]string{plain, inbox})
		if dry, wet, repeated := undo(true), undo(false), undo(false); fmt.Sprint(dry) != want || fmt.Sprint(wet) != want || repeated != nil {
			t.Errorf("undone: %v, %v and then %v; want %s twice", dry, wet, repeated, want)
		}
		f.settle()
		f.expect(s, plain, " 1 1 |  waiting")
		f.expect(s, inbox, "triage 2 1 |  waiting")
		f.expect(s, early, "ana 1 1 | ana assigned")
		f.expect(s, commented, "ana 1 1 | ana assigned")
	})
}

func TestServiceNowGroups(t *testing.T) {
	t.Parallel()
	s := trackertest.New(t, "servicenow")
	s.File("another group's", "NET")
	c := following(s, true)
	c.Expert, c.Inbox, c.ClientID = tracker.Group, []string{"DESK"}, ""
	f, _ := writing(t, s, c)
	routed, placed := s.File("network", "DESK"), s.File("network", "APPS")
	f.settle()
	f.expect(s, routed, "NET 1 1 | NET assigned")
	f.expect(s, placed, "APPS 0 0 | APPS accepted")
}

func TestATimeOutMovesOnOnlyFromTheIdle(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		f, _ := writing(t, s, following(s, true))
		must.Do(t, f.Desk.SetPolicy(t.Context(), admin, map[string]any{"go_on": true, "timeout": "12s", "max_hops": 2})) // ana must get to comment before it
		idle, busy := s.File("vpn", ""), s.File("vpn", "")
		must.Eventually(t, "ana has it", func() bool { return s.Written(busy).Holder == "ana" })
		s.Comment(busy, "ana", "Looking.")
		must.Eventually(t, "it has moved on", func() bool { return s.Written(idle).Assignments == 2 })
		f.settle()
		if w := s.Written(idle); w.Holder == "ana" || len(w.Notes) != 1 {
			t.Errorf("the idle one is %+v", w)
		}
		f.expect(s, busy, "ana 1 1 | ana accepted")
	})
}
