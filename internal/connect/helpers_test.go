package connect_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/tracker/trackertest"
	"github.com/firsthop/firsthop/ticket"
)

var admin = desk.Operator("test")

func secretFile(t *testing.T, value string) secret.Source {
	path := filepath.Join(t.TempDir(), "secret")
	must.Do(t, os.WriteFile(path, []byte(value), 0o600))
	return secret.Source{File: path}
}

// fixture is a desk with its connections.
type fixture struct {
	*connect.Hub
	t    *testing.T
	stop func()
}

func open(t *testing.T, location store.Location, connections config.Connections) *fixture {
	c := config.Default()
	c.Connections = connections
	must.Do(t, c.Check())
	f := &fixture{Hub: must.Get(connect.New(connections, nil)), t: t, stop: func() {}}
	f.Desk, f.Console = must.Get(desk.Open(t.Context(), desk.Options{Location: location, Outlets: f.Outlets()})), "http://console.test"
	t.Cleanup(f.close)
	return f
}

func (f *fixture) close() {
	f.stop()
	must.Do(f.t, f.Desk.Close())
}

// start serves in auto mode. Rules send "vpn" to ana and "printer" to bo, so that no test waits for a model.
func (f *fixture) start() *fixture {
	ctx := f.t.Context()
	must.Do(f.t, f.Desk.SetPolicy(ctx, admin, map[string]any{"mode": "auto", "holdout": 0}))
	var rules []dispatch.Rule
	for word, expert := range map[string]string{"vpn": "ana", "printer": "bo", "stranger": "zed", "network": "NET", "payslip": "hana"} {
		rules = append(rules, dispatch.Rule{Name: word, Words: []string{word}, Pin: expert})
		must.Do(f.t, f.Desk.SetPerson(ctx, admin, dispatch.Person{Name: expert}))
	}
	must.Do(f.t, f.Desk.SetRules(ctx, admin, rules))
	must.Do(f.t, f.Desk.Start(ctx))
	f.stop = f.Start(ctx)
	return f
}

// story is empty for a ticket that the desk does not have.
func (f *fixture) story(id string) *desk.Story {
	if story, err := f.Desk.Ticket(f.t.Context(), admin, id); err == nil {
		return story
	}
	return &desk.Story{}
}

func (f *fixture) health() connect.Health { return must.Get(f.Health(f.t.Context(), admin))[0] }

// settle waits until a whole poll has come after the call, and nothing is left to write.
func (f *fixture) settle() {
	f.t.Helper()
	for range 2 { // a search may lag by one
		began := time.Now()
		must.Eventually(f.t, "a poll has finished", func() bool {
			state := must.Get(f.Desk.Connection(f.t.Context(), admin, "t"))
			return state.Sync.Current.After(began) && f.health().Pending == 0
		})
	}
}

// following gives the settings of a connection that polls often.
func following(s *trackertest.Server, write bool) config.Connection {
	c := s.Config()
	c.Every, c.Assign, c.Note = dispatch.Duration(100*time.Millisecond), write, write
	return c
}

// history has ana, bo and cy resolve one topic each, an hour apart, until a day ago.
func history(count int) (tickets []ticket.Ticket) {
	start := time.Now().Add(-time.Duration(count+24) * time.Hour).Truncate(time.Hour).UTC()
	for i := range count {
		expert, at := []string{"ana", "bo", "cy"}[i%3], start.Add(time.Duration(i)*time.Hour)
		tickets = append(tickets, ticket.Ticket{
			ID: fmt.Sprint("h", i), Created: at, Resolved: at.Add(time.Minute), Title: []string{"vpn tunnel drops", "printer jams", "backup job fails"}[i%3],
			Reporter: "kim", Status: ticket.Closed, Route: []ticket.Hop{{Expert: expert, At: at}}, Resolver: expert, Resolution: "mended",
		})
	}
	return tickets
}
