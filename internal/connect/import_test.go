package connect_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/internal/tracker/markup"
	"github.com/firsthop/firsthop/internal/tracker/trackertest"
	"github.com/firsthop/firsthop/ticket"
)

// pingPong has more changes and comments than any tracker gives at once.
func pingPong(at time.Time) ticket.Ticket {
	t := ticket.Ticket{Title: "Nobody wants it", Created: at, Resolved: at.Add(48 * time.Hour), Status: ticket.Closed, Resolver: "cy", Resolution: "At last."}
	for i := range 120 {
		t.Route = append(t.Route, ticket.Hop{Expert: []string{"ana", "bo", "cy"}[i%3], At: at.Add(time.Duration(i) * time.Minute), Note: fmt.Sprint("Not mine, ", i)})
	}
	return t
}

// expressed is a ticket as far as a tracker can hold it.
func expressed(t ticket.Ticket, kind string) ticket.Ticket {
	prose := func(text string) string {
		if text = markup.HTML(markup.Tidy(text)); strings.HasPrefix(kind, "jira") { // there, some characters are markup
			return markup.Wiki(text)
		}
		return text
	}
	t.ID, t.Fields, t.Route = "", nil, slices.Clone(t.Route)
	t.Title, t.Description, t.Resolution = markup.Tidy(t.Title), prose(t.Description), prose(t.Resolution)
	for i, hop := range t.Route {
		t.Route[i].Note, t.Route[i].NoteAt = prose(hop.Note), time.Time{}
	}
	if n := len(t.Route) - 1; kind == "servicenow" && t.Resolution == "." { // such a field counts as empty, and the last note stands in
		t.Resolution, t.Route[n].Note = t.Route[n].Note, ""
	}
	if kind == "servicenow" && len(t.Route) == 1 && t.Route[0].At.Equal(t.Created) { // it does not audit what is set at filing
		t.Route[0].At = time.Time{}
	}
	return t
}

// TestImportGivesTheTicketsOfTheFile takes another history from FIRSTHOP_TEST_HISTORY, if that names a file.
func TestImportGivesTheTicketsOfTheFile(t *testing.T) {
	file := sample.History(sample.Options{Tickets: 250})
	if path := os.Getenv("FIRSTHOP_TEST_HISTORY"); path != "" {
		file = must.Get(export.Read(t.Context(), []string{path}, export.Options{})).Tickets
	}
	file = ticket.Sorted(append(file, pingPong(file[len(file)/2].Created)))
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		ids := s.Load(file)
		f := open(t, storetest.SQLite(t), config.Connections{"t": s.Config()})
		must.Do(t, f.Import(t.Context(), nil, false, func(connect.Progress) {}))
		differences := map[string]int{}
		for i, id := range ids {
			got, want := f.story(id).Ticket, expressed(file[i], s.Kind)
			got.ID, got.Fields = "", nil
			for h := range got.Route {
				got.Route[h].NoteAt = time.Time{}
			}
			for field, value := range reflect.ValueOf(got).Fields() {
				if expected := reflect.ValueOf(want).FieldByIndex(field.Index); fmt.Sprint(value) != fmt.Sprint(expected) {
					if differences[field.Name]++; differences[field.Name] <= 2 {
						t.Errorf("%s of %s (%s):\n got %.600v\nwant %.600v", field.Name, id, file[i].ID, fmt.Sprint(value), fmt.Sprint(expected))
					}
				}
			}
		}
		if stored := f.health().Imported; stored != len(file) {
			t.Errorf("%d tickets are stored", stored)
		}
		t.Logf("%d tickets in %d requests; differences: %v", len(file), s.Requests(), differences)
	})
}

func TestImportResumesWhileTheTrackerChanges(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		tickets := history(330)
		for i := range 150 { // more than a page in one second
			tickets[100+i].Created = tickets[100].Created
		}
		ids, location, runs := s.Load(tickets), storetest.SQLite(t), 0
		for done := false; !done; runs++ {
			f := open(t, location, config.Connections{"t": s.Config()})
			ctx, cancel := context.WithCancel(t.Context())
			var stored atomic.Bool
			s.Set(trackertest.Faults{Intercept: func(*http.Request, bool) bool { // each run gets one page in
				if stored.Load() {
					cancel()
				}
				return false
			}})
			done = f.Import(ctx, nil, false, func(connect.Progress) { stored.Store(true) }) == nil
			s.Delete(ids[runs])
			s.Comment(ids[runs+20], "kim", "Thanks!")
			if cancel(); runs == 20 {
				t.Fatal("the import starts over each time")
			}
		}
		all := must.Get(open(t, location, nil).Desk.Tickets(t.Context(), admin, desk.Query{Limit: 1000})).Tickets
		if len(all) != len(ids) || runs < 4 {
			t.Errorf("%d of %d tickets after %d runs", len(all), len(ids), runs)
		}
	})
}

func TestImportWaitsOutARateLimit(t *testing.T) {
	trackertest.Each(t, func(t *testing.T, s *trackertest.Server) {
		s.Load(history(1))
		f := open(t, storetest.SQLite(t), config.Connections{"t": s.Config()})
		until, early := time.Now().Add(1500*time.Millisecond), atomic.Int64{}
		s.Set(trackertest.Faults{Limited: until, Intercept: func(_ *http.Request, done bool) bool {
			if !done && time.Now().Before(until) {
				early.Add(1)
			}
			return false
		}})
		must.Do(t, f.Import(t.Context(), nil, false, func(connect.Progress) {}))
		if early.Load() > 1 || f.health().Imported != 1 {
			t.Errorf("%d requests came too early; %+v", early.Load(), f.health())
		}
	})
}

func TestAMisspeltFilterImportsNothing(t *testing.T) {
	t.Parallel()
	s := trackertest.New(t, "servicenow")
	tickets := history(6)
	tickets[2].Type = "Network"
	s.Load(tickets)
	for filter, want := range map[string]string{"category=Network": "1 <nil>", "categroy=Network": "0 t: incident has no field"} {
		c := s.Config()
		c.Filter = filter
		f := open(t, storetest.SQLite(t), config.Connections{"t": c})
		err := f.Import(t.Context(), nil, false, func(connect.Progress) {})
		if got := fmt.Sprint(f.health().Imported, " ", err); !strings.HasPrefix(got, want) {
			t.Errorf("%s: %s", filter, got)
		}
	}
}

func TestASearchThatRepeatsItsTokenIsStopped(t *testing.T) {
	t.Parallel()
	looping := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"accountId": "robot", "issues": [], "nextPageToken": "again"}`)
	}))
	defer looping.Close()
	f := open(t, storetest.SQLite(t), config.Connections{"jira": {URL: looping.URL, User: "robot", Token: secretFile(t, "key"), Projects: []string{"OPS"}}})
	if err := f.Import(t.Context(), nil, false, func(connect.Progress) {}); err == nil || !strings.Contains(err.Error(), "the same page again") {
		t.Error(err)
	}
}
