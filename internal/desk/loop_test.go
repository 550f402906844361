package desk_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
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

func TestATicketsWholeLife(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		d, ctx, nobody := trained(t, desk.Options{Location: location}), t.Context(), dispatch.Step{}
		if r := d.file("1", topics["ana"]); r.Expert != "" || r.Decision.Action != dispatch.Suggest || r.Decision.Expert != "ana" {
			t.Fatalf("by default, filing gave %+v", r.Decision)
		}
		if r := d.file("1", "other"); r.Title != topics["ana"] {
			t.Error("repeating an id changed the ticket")
		}
		if r := must.Get(d.Edit(ctx, dispatcher, "1", desk.Edit{Title: new(topics["bo"])})); r.Decision.Expert != "bo" {
			t.Errorf("after the edit, %+v", r.Decision)
		}
		for range 2 {
			must.Get(d.Assign(ctx, dispatcher, "1", dispatch.Step{Expert: "bo"}))
		}
		refused(t, desk.ErrConflict)(d.Decline(ctx, dispatcher, "1", dispatch.Step{Expert: "cy"}))
		for range 2 {
			r := must.Get(d.Decline(ctx, dispatcher, "1", dispatch.Step{Expert: "bo", Note: "not mine"}))
			if r.Expert != "" || r.Decision.Expert == "bo" || r.Decision.Skipped[0].Reason != "has been tried" {
				t.Errorf("after the decline, %+v", r.Decision)
			}
		}
		refused(t, desk.ErrInvalid)(d.Resolve(ctx, dispatcher, "1", nobody))
		d.resolve("1", "cy")
		d.resolve("1", "cy")
		refused(t, desk.ErrConflict)(d.Cancel(ctx, dispatcher, "1", nobody))
		if r := must.Get(d.Reopen(ctx, dispatcher, "1", nobody)); r.Resolver != "" || r.Stage != dispatch.Waiting || len(r.Decision.Skipped) > 0 {
			t.Errorf("after reopening, %+v", r)
		}
		must.Get(d.Cancel(ctx, dispatcher, "1", nobody))
		if got := kinds(d.story("1")); got != "[filed edited assigned declined resolved reopened cancelled]" {
			t.Errorf("the history is %s", got)
		}
		farOff := time.Now().AddDate(180, 0, 0)
		refused(t, desk.ErrInvalid)(d.Reopen(ctx, dispatcher, "1", dispatch.Step{At: farOff}))
		_, _, err := d.File(ctx, dispatcher, ticket.Ticket{ID: "2", Title: "x", Created: farOff})
		refused(t, desk.ErrInvalid)(nil, err)
		refused(t, desk.ErrNotFound)(d.Assign(ctx, dispatcher, "2", dispatch.Step{Expert: "bo"}))
	})
}

func TestTimeOutsWalkToTheFallbackQueueAndDeadlinesEscalate(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		d, ctx := trained(t, desk.Options{Location: location}).start(), t.Context()
		d.auto(map[string]any{"go_on": true, "max_hops": 3, "escalate_to": "lead", "priorities": []any{
			map[string]any{"match": []string{"critical"}, "timeout": "1ms"}, map[string]any{"match": []string{"high"}, "sla": "1ms"},
		}})
		for id, priority := range map[string]string{"urgent": "1 - Critical", "late": "High", "calm": ""} {
			_, _, err := d.File(ctx, admin, ticket.Ticket{ID: id, Title: topics["ana"], Fields: map[string]string{"Priority": priority}})
			must.Do(t, err)
		}
		must.Eventually(t, "it falls back", func() bool { return d.story("urgent").Stage == dispatch.InFallback })
		if s := d.story("urgent"); kinds(s) != "[filed timed out timed out timed out]" || len(s.Unconfirmed) != 3 || s.Route[0].Expert != "ana" {
			t.Errorf("it went %v, by %s", s.Route, kinds(s))
		}
		if s := d.story("late"); kinds(s) != "[filed escalated]" || s.Expert != "ana" || s.Decision.Expert != "lead" {
			t.Errorf("the late one: %s, %+v", kinds(s), s.Decision)
		}
		if s := d.story("calm"); s.Stage != dispatch.Assigned {
			t.Errorf("the calm one is %s", s.Stage)
		}
		if r := must.Get(d.Accept(ctx, dispatcher, "calm", dispatch.Step{})); !r.Due().IsZero() || len(r.Unconfirmed) > 0 {
			t.Errorf("once accepted, it is %+v", r)
		}
	})
}

func TestAPausedTeamsClocksWait(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		d, ctx := open(t, desk.Options{Location: location}), t.Context()
		must.Do(t, d.SetRoster(ctx, admin, dispatch.Roster{
			People: []dispatch.Person{{Name: "ana", Aliases: []string{"Ana Li"}}}, Teams: []dispatch.Team{{Name: "net", Members: []string{"ana"}}},
		}))
		must.Do(t, d.SetPolicy(ctx, admin, map[string]any{"timeout": "1ms", "team_modes": map[string]any{"net": "paused"}}))
		give := func(id, expert string) {
			d.file(id, "x")
			must.Get(d.Assign(ctx, admin, id, dispatch.Step{Expert: expert}))
		}
		for i := range 201 { // more than a sweep reads at once
			give(fmt.Sprint(i), []string{"Ana Li", "net"}[i%2])
		}
		give("other", "bo")
		timedOut := func(id string) bool { return kinds(d.story(id)) == "[filed assigned timed out]" }
		d.start()
		must.Eventually(t, "bo's has timed out", func() bool { return timedOut("other") })
		if timedOut("0") || timedOut("1") {
			t.Error("a paused team's ticket has timed out")
		}
		must.Do(t, d.SetPolicy(ctx, admin, map[string]any{"team_modes": nil}))
		must.Eventually(t, "the team's have timed out", func() bool { return timedOut("0") && timedOut("1") })
	})
}

func TestATicketMeantForAPausedTeamDoesNotEscalate(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		d, ctx := trained(t, desk.Options{Location: location}), t.Context()
		must.Do(t, d.SetTeam(ctx, admin, dispatch.Team{Name: "net", Members: []string{"ana"}}))
		must.Do(t, d.SetPolicy(ctx, admin, map[string]any{"sla": "1ms", "team_modes": map[string]any{"net": "paused"}}))
		d.file("paused", topics["ana"])
		d.file("other", topics["bo"])
		d.start()
		must.Eventually(t, "bo's has escalated", func() bool { return d.story("other").Stage == dispatch.Escalated })
		if stage := d.story("paused").Stage; stage != dispatch.Waiting {
			t.Errorf("the paused team's is %s", stage)
		}
		must.Do(t, d.SetPolicy(ctx, admin, map[string]any{"team_modes": nil}))
		must.Eventually(t, "the team's has escalated", func() bool { return d.story("paused").Stage == dispatch.Escalated })
	})
}

func TestAnEmptyDeskLearnsFromItsFirstTicket(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		d := open(t, desk.Options{Location: location}).start()
		must.Do(t, d.Train(t.Context(), admin, nil, nil))
		refused(t, desk.ErrNoModel)(d.Rank(t.Context(), admin, ticket.Filed{Title: "x"}, firsthop.Request{}))
		if r := d.file("1", topics["ana"]); r.Decision.Action != dispatch.Hold || d.Ready() {
			t.Errorf("without a model, %+v", r.Decision)
		}
		d.resolve("1", "ana")
		must.Eventually(t, "it is ready", d.Ready)
		if r := d.file("2", topics["ana"]); r.Decision.Expert != "ana" {
			t.Errorf("then, %+v", r.Decision)
		}
	})
}

func TestUpsertTakesOnlyWhatChangedOutside(t *testing.T) {
	d := trained(t, desk.Options{Location: storetest.SQLite(t)})
	d.auto(nil)
	at := time.Now()
	outside := ticket.Ticket{ID: "J-1", Created: at, Title: topics["ana"]}
	upsert := func(minute int, wantChanged bool, wantExpert string) *store.Record {
		t.Helper()
		r, changed, err := d.Upsert(t.Context(), admin, dispatch.Report{Ticket: outside, Updated: at.Add(time.Duration(minute) * time.Minute)})
		if must.Do(t, err); changed != wantChanged || r.Expert != wantExpert {
			t.Fatalf("minute %d: changed is %v, and %q has it", minute, changed, r.Expert)
		}
		return r
	}
	upsert(0, true, "ana")
	upsert(1, false, "ana") // our pick is not yet written back
	outside.Route = []ticket.Hop{{Expert: "ana", At: at}}
	if r := upsert(2, true, "ana"); len(r.Unconfirmed) != 1 || len(r.Route) != 1 {
		t.Errorf("the echo confirmed our pick: %+v", r)
	}
	outside.Route = append(outside.Route, ticket.Hop{Expert: "bo", At: at})
	upsert(3, true, "bo")
	outside.Title = topics["cy"]
	upsert(4, true, "bo")
	outside.Resolver = "cy"
	upsert(6, true, "cy")
	outside.Resolver = ""
	upsert(5, false, "cy") // late
	if r := upsert(7, true, "bo"); r.Status != ticket.Open || r.Stage != dispatch.Accepted {
		t.Errorf("reopened, it is %+v", r)
	}
}

func TestImportingAgainKeepsLiveWork(t *testing.T) {
	d, tickets := open(t, desk.Options{Location: storetest.SQLite(t)}), history("h", 10)
	tickets[9] = tickets[9].AsOf(tickets[9].Created)
	must.Get(d.Import(t.Context(), admin, tickets, nil))
	d.resolve("h9", "zoe")
	tickets[0].Resolver = "bo"
	if counts := must.Get(d.Import(t.Context(), admin, tickets, nil)); counts != (desk.Imported{Updated: 1, Unchanged: 9}) {
		t.Errorf("counted %+v", counts)
	}
	if d.story("h9").Resolver != "zoe" || d.story("h0").Resolver != "bo" {
		t.Error("a resolver is wrong")
	}
	refused(t, desk.ErrInvalid)(d.Import(t.Context(), admin, []ticket.Ticket{{ID: "new"}, {ID: "bad\x00"}}, nil))
	refused(t, desk.ErrNotFound)(d.Ticket(t.Context(), admin, "new"))
}

// messenger tells each ticket's first expert once, and fails at first.
type messenger struct {
	sync.Mutex
	sent []string
}

func (*messenger) Name() string { return "chat" }

func (*messenger) Plan(c desk.Change) []store.Action {
	return []store.Action{{Key: "tell " + c.Record.ID, Payload: fmt.Appendf(nil, "%q", c.Record.Expert)}}
}

func (m *messenger) Make(_ context.Context, a store.Action) error {
	m.Lock()
	defer m.Unlock()
	if a.TicketID == "hopeless" {
		return desk.ErrGiveUp
	} else if a.Attempts == 1 {
		return errors.New("try again")
	}
	m.sent = append(m.sent, string(a.Payload))
	return nil
}

func TestOutsideActionsOutliveARestartAndAreMadeOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		chat := &messenger{}
		options := desk.Options{Location: location, Outlets: []desk.Outlet{chat}}
		d := trained(t, options)
		d.auto(nil)
		d.file("1", topics["ana"])
		d.file("hopeless", topics["bo"])
		d.resolve("1", "cy") // plans the same key again
		must.Do(t, d.Close())
		d = open(t, options).start()
		must.Eventually(t, "both have ended", func() bool {
			actions := must.Get(d.Actions(t.Context(), admin, desk.Page{}))
			return len(actions) == 2 && actions[0].State == store.Failed && actions[1].State == store.Made
		})
		if chat.Lock(); fmt.Sprint(chat.sent) != `["ana"]` {
			t.Errorf("sent %v", chat.sent)
		}
	})
}
