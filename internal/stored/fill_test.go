package stored

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

var admin = desk.Operator("fixture")

const forgotten = "Vera Lindqvist"

// secrets open a stored desk, and nothing else.
type secrets struct{ Token, Session string }

// outlet plans one action, and reports those that it makes.
type outlet struct{ made chan store.Action }

func (outlet) Name() string { return "chat" }

func (outlet) Plan(c desk.Change) []store.Action {
	if c.Record.ID != "LIVE-1" || c.Event.Kind != "filed" {
		return nil
	}
	return []store.Action{{Key: "chat/" + c.Record.ID, Payload: []byte(`{"text":"a new ticket"}`)}}
}

func (o outlet) Make(_ context.Context, action store.Action) error {
	o.made <- action
	return nil
}

// fill gives a new desk one of everything. It is never started, so its action stays pending.
func fill(t *testing.T, location store.Location) (s secrets) {
	ctx := t.Context()
	d, err := desk.Open(ctx, desk.Options{Location: location, Outlets: []desk.Outlet{outlet{}}})
	must.Do(t, err)
	history := sample.History(sample.Options{Tickets: 120, Experts: 4, End: exported})
	history[0].Reporter = forgotten
	must.Get(d.Import(ctx, admin, history[:30], nil)) // which keeps the blend's file small
	must.Do(t, errors.Join(d.Forget(ctx, admin, forgotten, false), d.Train(ctx, admin, nil, nil)))
	must.Get(d.Import(ctx, admin, history, nil))
	must.Do(t, errors.Join(d.Train(ctx, admin, &store.Recipe{Ranker: "svm", Params: map[string]float64{"c": 2}}, nil), d.Backtest(ctx, admin, nil)))
	must.Do(t, errors.Join(d.Promote(ctx, admin, 1), d.LoadModel(ctx)))
	experts := must.Get(d.Experts(ctx, admin))
	first, second := experts[0].Name, experts[1].Name
	setUp(t, d, first, second)
	work(t, d, first, second)

	s.Token = must.Get(d.CreateToken(ctx, admin, desk.Caller{Name: "night desk", Role: desk.Dispatcher, Teams: []string{"HR"}}))
	s.Session = must.Get(d.SignIn(ctx, s.Token, 200*365*24*time.Hour))
	must.Do(t, d.Close())
	return s
}

func setUp(t *testing.T, d *desk.Desk, first, second string) {
	const rota = "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:fixture\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTAMP:20260101T000000Z\r\n" +
		"DTSTART:20260101T000000Z\r\nDURATION:P1D\r\nRRULE:FREQ=DAILY\r\nSUMMARY:%s\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
	ctx := t.Context()
	must.Do(t, errors.Join(
		d.SetRoster(ctx, admin, dispatch.Roster{
			Teams: []dispatch.Team{
				{Name: "Front", Members: []string{first, second}, Rota: fmt.Sprintf(rota, first), TimeZone: "Europe/Paris"},
				{Name: "HR", Members: []string{"Zoë 林"}, Confidential: true},
			},
			People: []dispatch.Person{
				{Name: first, Aliases: []string{"first@example.org"}, MaxOpen: 40},
				{
					Name: "Zoë 林", Left: true, TimeZone: "Asia/Shanghai", Like: second, Skills: []string{"payroll"},
					Shifts:   []dispatch.Shift{{Days: []string{"mon", "tue"}, From: "09:00", To: "17:00"}},
					Absences: []dispatch.Absence{{From: "2026-08-01", To: "2026-08-15"}},
				},
			},
		}),
		d.SetRules(ctx, admin, []dispatch.Rule{
			{Name: "badges", Words: []string{"badge"}, Pin: second},
			{Name: "site", Type: "Facilities", Fields: map[string]string{"site": "Lyon"}, Exclude: []string{first}},
		}),
		d.Configure(ctx, map[string]any{"precision": 0.9, "sla": "30d", "team_modes": map[string]any{"Front": "auto"}}),
		d.EditConnection(ctx, admin, "jira", func(c *store.Connection) error {
			*c = store.Connection{Worked: exported, Sync: store.Sync{Version: 3, Scope: "OPS", Imported: true, Tickets: 120, Mark: exported}}
			return nil
		})))
}

// work takes tickets through each step, which leaves events, lessons and outcomes.
func work(t *testing.T, d *desk.Desk, first, second string) {
	ctx := t.Context()
	for i, title := range []string{"The plotter eats its paper", "Mail bounces at the café, 邮件", "My badge is lost", "VPN drops"} {
		_, _, err := d.File(ctx, admin, ticket.Ticket{ID: fmt.Sprint("LIVE-", i+1), Title: title, Fields: map[string]string{"site": "Lyon"}})
		must.Do(t, err)
	}
	must.Get(d.Assign(ctx, admin, "LIVE-1", dispatch.Step{Expert: first}))
	must.Get(d.Decline(ctx, admin, "LIVE-1", dispatch.Step{Expert: first, Note: "not the network"}))
	must.Get(d.Resolve(ctx, admin, "LIVE-1", dispatch.Step{Expert: "Noor Haddad", Note: "Changed the roller."}))
	must.Get(d.Edit(ctx, admin, "LIVE-2", desk.Edit{Type: new("Mail")}))
	must.Get(d.Assign(ctx, admin, "LIVE-2", dispatch.Step{Expert: second}))
	must.Get(d.Accept(ctx, admin, "LIVE-2", dispatch.Step{Expert: second}))
	must.Get(d.Cancel(ctx, admin, "LIVE-4", dispatch.Step{Note: "a duplicate"}))
	must.Get(d.Reopen(ctx, admin, "LIVE-4", dispatch.Step{}))
	_, _, err := d.Signal(ctx, admin, dispatch.Signal{Group: "disk", Firing: true, Oldest: exported, Ticket: ticket.Ticket{Title: "Disk full on db-01"}})
	must.Do(t, errors.Join(err, d.Perform(ctx, admin, store.Action{Key: "jira/LIVE-2", Outlet: "jira", TicketID: "LIVE-2"}, func() error { return nil })))
}
