package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/ticket"
)

// database is how one kind of database goes to a file and back.
type database struct {
	name, extension string
	empty           func(*testing.T) store.Location
	dump            func(*testing.T, store.Location) []byte
	load            func(*testing.T, store.Location, []byte)
}

var databases = []database{
	{"sqlite", ".db.gz", storetest.SQLite, dumpSQLite, loadSQLite},
	{"postgres", ".sql.gz", storetest.Postgres, dumpPostgres, loadPostgres},
}

// eachDesk runs a test for every version and kind of database.
func eachDesk(t *testing.T, test func(t *testing.T, kind database, folder string, current bool)) {
	for version := 1; version <= store.Version; version++ {
		for _, kind := range databases {
			t.Run(fmt.Sprint(version, "/", kind.name), func(t *testing.T) {
				test(t, kind, fmt.Sprintf("testdata/desk-%d/", version), version == store.Version)
			})
		}
	}
}

// ifCurrent is content for the version that this build can write.
func ifCurrent(current bool, content func() []byte) func() []byte {
	if current {
		return content
	}
	return nil
}

func open(t *testing.T, location store.Location, outlets ...desk.Outlet) *desk.Desk {
	d, err := desk.Open(t.Context(), desk.Options{Location: location, Outlets: outlets})
	must.Do(t, err)
	t.Cleanup(func() { must.Do(t, d.Close()) })
	return d
}

func TestDatabasesOfEveryVersion(t *testing.T) {
	eachDesk(t, func(t *testing.T, kind database, folder string, current bool) {
		location, name := kind.empty(t), folder+kind.name
		var keys secrets
		kind.load(t, location, unzipped(fixture(t, name+kind.extension, ifCurrent(current, func() []byte {
			filled := kind.empty(t)
			keys = fill(t, filled)
			return zipped(kind.dump(t, filled))
		}))))
		must.Do(t, json.Unmarshal(fixture(t, name+".secrets.json", func() []byte { return must.Get(json.Marshal(keys)) }), &keys))

		chat := outlet{make(chan store.Action, 1)}
		d := open(t, location, chat)
		if kind.name == "sqlite" {
			expectTodaysTables(t, location, current)
		}
		answers := view(t, d)
		answers["token"], answers["session"] = must.Get(d.Authenticate(t.Context(), keys.Token)), must.Get(d.Session(t.Context(), keys.Session))
		expectRecorded(t, name+".answers.json", answers)

		must.Do(t, d.Start(t.Context()))
		select {
		case action := <-chat.made:
			if action.Key != "chat/LIVE-1" {
				t.Errorf("it made %+v", action)
			}
		case <-time.After(2 * time.Minute):
			t.Error("the stored job did not run")
		}
		expectToGoOn(t, d)
	})
}

func TestBackupsOfEveryVersion(t *testing.T) {
	eachDesk(t, func(t *testing.T, kind database, folder string, current bool) {
		d := open(t, kind.empty(t))
		backup := fixture(t, folder+"desk.backup", ifCurrent(current, func() []byte {
			filled := storetest.SQLite(t)
			fill(t, filled)
			var file bytes.Buffer
			must.Do(t, open(t, filled).Backup(t.Context(), admin, &file))
			return file.Bytes()
		}))
		must.Get(d.Restore(t.Context(), admin, bytes.NewReader(backup), desk.Restoring{AsIs: true}))
		expectRecorded(t, folder+"backup.answers.json", view(t, d))
		expectToGoOn(t, d)
	})
}

// view reads all that a desk shows, but for what depends on the clock.
func view(t *testing.T, d *desk.Desk) map[string]any {
	ctx, all := t.Context(), desk.Page{Limit: desk.MaxPage}
	must.Do(t, d.LoadModel(ctx))
	status := must.Get(d.Status(ctx, admin))
	answers := map[string]any{
		"policy": must.Get(d.Policy(admin)), "roster": must.Get(d.Roster(admin)), "rules": must.Get(d.Rules(admin)), "tokens": must.Get(d.Tokens(admin)),
		"models": must.Get(d.Models(ctx, admin)), "actions": must.Get(d.Actions(ctx, admin, all)), "place": status.Place, "open": status.Open,
		"backtest": must.Get(d.LastBacktest(ctx, admin)), "connection": must.Get(d.Connection(ctx, admin, "jira")),
		"outcomes": must.Get(d.Outcomes(ctx, admin, time.Time{}, time.Now().AddDate(100, 0, 0), desk.MaxPage)),
		"audit":    slices.DeleteFunc(must.Get(d.AuditLog(ctx, admin, all)).Events, func(e store.Event) bool { return e.Kind == "backup restored" }),
	}
	for _, record := range must.Get(d.Tickets(ctx, admin, desk.Query{Page: all})).Tickets {
		answers["ticket "+record.ID] = must.Get(d.Ticket(ctx, admin, record.ID))
	}
	for _, words := range []string{"roller", "café", "vpn"} {
		var ids []string
		for _, record := range must.Get(d.Tickets(ctx, admin, desk.Query{Page: all, Words: words})).Tickets {
			ids = append(ids, record.ID)
		}
		if answers["search "+words] = ids; len(ids) == 0 {
			t.Errorf("no ticket holds %q", words)
		}
	}
	// Only the lessons after the model's snapshot name Noor Haddad.
	for _, expert := range must.Get(d.Experts(ctx, admin)) {
		answers["expert "+expert.Name] = expert.Expert
	}
	if answers["expert Noor Haddad"] == nil {
		t.Error("the stored lessons were not learned")
	}
	probabilities := map[string]float64{}
	for _, c := range must.Get(d.Rank(ctx, admin, ticket.Filed{Created: exported, Title: "VPN drops"}, firsthop.Request{})).Experts {
		probabilities[c.Expert] = c.Probability
	}
	answers["ranking"] = probabilities
	return answers
}

// expectToGoOn works on a stored desk: every model loads, the tombstone holds, and it learns and trains.
func expectToGoOn(t *testing.T, d *desk.Desk) {
	ctx := t.Context()
	for _, model := range must.Get(d.Models(ctx, admin)).Models {
		must.Do(t, errors.Join(d.Promote(ctx, admin, model.ID), d.LoadModel(ctx)))
		if status := must.Get(d.Status(ctx, admin)); status.Model != model.ID {
			t.Errorf("model %d ranks, and not %d", status.Model, model.ID)
		}
	}
	record, created, err := d.File(ctx, admin, ticket.Ticket{Title: "My badge is broken", Reporter: forgotten})
	if must.Do(t, err); !created || record.Reporter == forgotten || len(record.Decision.Experts) == 0 {
		t.Errorf("a new ticket became %+v", record)
	}
	must.Get(d.Resolve(ctx, admin, "LIVE-2", dispatch.Step{Note: "Raised the quota."}))
	must.Do(t, d.Train(ctx, admin, nil, nil))
}
