package desk_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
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

var hr = dispatch.Team{Name: "HR", Members: []string{"hana"}, Confidential: true}

// everything is all that a caller can learn by listing, searching and asking for reasons.
func (f fixture) everything(who desk.Caller) string {
	ctx := f.t.Context()
	return strings.ToLower(string(must.Get(json.Marshal([]any{
		must.Get(f.Tickets(ctx, who, desk.Query{Limit: 1000})),
		must.Get(f.Tickets(ctx, who, desk.Query{Words: "salary"})),
		must.Get(f.Tickets(ctx, who, desk.Query{Expert: "hana"})),
		must.Get(f.Experts(ctx, who)),
		must.Get(f.Rank(ctx, who, ticket.Filed{Title: "salary grievance"}, firsthop.Request{Explain: true})),
	}))))
}

func TestConfidentialTicketsReachOnlyThoseCleared(t *testing.T) {
	t.Parallel()
	d, ctx := trained(t, desk.Options{Location: storetest.SQLite(t)}), t.Context()
	d.file("before", topics["hana"])
	refused(t, desk.ErrForbidden)(nil, d.SetTeam(ctx, dispatcher, hr))
	must.Do(t, d.SetTeam(ctx, admin, hr))
	d.file("waiting", topics["hana"])
	d.file("declined", topics["hana"])
	must.Get(d.Assign(ctx, admin, "declined", dispatch.Step{Expert: "hana"}))
	must.Get(d.Decline(ctx, admin, "declined", dispatch.Step{}))
	must.Get(d.Decline(ctx, admin, "declined", dispatch.Step{}))
	hidden := func(when string) {
		t.Helper()
		if all := d.everything(dispatcher); strings.Contains(all, "payslip") || !strings.Contains(all, "toner") {
			t.Errorf("%s, a dispatcher sees the wrong tickets", when)
		}
		for _, id := range []string{"h3", "waiting", "declined"} {
			refused(t, desk.ErrNotFound)(d.Ticket(ctx, dispatcher, id))
			refused(t, desk.ErrNotFound)(d.Explain(ctx, dispatcher, id, 3))
			refused(t, desk.ErrNotFound)(d.Assign(ctx, dispatcher, id, dispatch.Step{Expert: "bo"}))
			if r, _, _ := d.File(ctx, dispatcher, ticket.Ticket{ID: id, Title: "x"}); r.Title != "" || r.Decision != nil {
				t.Errorf("%s, repeating the id shows %+v", when, r)
			}
		}
		for _, outcome := range must.Get(d.Outcomes(ctx, dispatcher, time.Time{}, time.Now(), 1000)) {
			if outcome.ID == "h3" {
				t.Errorf("%s, its outcome shows", when)
			}
		}
	}
	hidden("at first")
	if !strings.Contains(d.everything(desk.Caller{Name: "v", Role: desk.Viewer, Teams: []string{"hr"}}), "payslip") {
		t.Error("someone who is cleared sees nothing")
	}
	refused(t, desk.ErrForbidden)(nil, d.DeleteTeam(ctx, dispatcher, "HR"))
	refused(t, desk.ErrForbidden)(nil, d.SetPerson(ctx, dispatcher, dispatch.Person{Name: "bo", Aliases: []string{"hana"}}))
	must.Do(t, d.SetTeam(ctx, admin, dispatch.Team{Name: "HR", Confidential: true}))
	must.Do(t, d.SetRoster(ctx, dispatcher, dispatch.Roster{Teams: []dispatch.Team{{Name: "HR", Confidential: true}}}))
	hidden("after the member has left the team")
	must.Get(d.Assign(ctx, admin, "before", dispatch.Step{Expert: "HR"}))
	must.Do(t, d.Forget(ctx, admin, "hana", false))
	hidden("while she is being forgotten")
	must.Do(t, d.Train(ctx, admin, nil, nil))
	hidden("once she is forgotten")
	must.Get(d.Assign(ctx, admin, "waiting", dispatch.Step{Expert: "bo"}))
	must.Get(d.Ticket(ctx, dispatcher, "waiting")) // handing it over opens it
}

func TestATicketWithoutAGuessIsGuardedUntilItIsPlaced(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, desk.Options{Location: storetest.SQLite(t)}), t.Context()
	d.file("early", topics["hana"])
	d.file("declined", topics["hana"])
	closed := ticket.Ticket{ID: "closed", Title: topics["hana"], Status: ticket.Closed}
	must.Get(d.Import(ctx, admin, append(history("h", 160), closed, ticket.Ticket{ID: "imported", Title: topics["hana"], Created: time.Now()}), nil))
	must.Get(d.Ticket(ctx, dispatcher, "imported")) // no team is confidential yet
	must.Do(t, d.SetTeam(ctx, admin, hr))
	must.Get(d.Decline(ctx, admin, "declined", dispatch.Step{Expert: "bo"}))
	must.Do(t, d.Train(ctx, admin, nil, nil))
	if strings.Contains(d.everything(dispatcher), "payslip") {
		t.Error("a dispatcher sees a ticket that may be confidential")
	}
	for _, id := range []string{"early", "imported", "declined", "closed"} {
		refused(t, desk.ErrNotFound)(d.Ticket(ctx, dispatcher, id))
		must.Get(d.Ticket(ctx, desk.Caller{Role: desk.Viewer, Teams: []string{"HR"}}, id))
	}
	must.Get(d.Assign(ctx, admin, "early", dispatch.Step{Expert: "bo"}))
	must.Get(d.Edit(ctx, admin, "imported", desk.Edit{Title: new(topics["bo"])}))
	d.file("guessed", topics["bo"])
	for _, id := range []string{"early", "imported", "guessed"} {
		must.Get(d.Ticket(ctx, dispatcher, id))
	}
}

func TestPagesPassOverHiddenTickets(t *testing.T) {
	t.Parallel()
	d := open(t, desk.Options{Location: storetest.SQLite(t)})
	must.Get(d.Import(t.Context(), admin, history("h", 56), nil))
	must.Do(t, d.SetTeam(t.Context(), admin, hr))
	seen, query := map[string]bool{}, desk.Query{Limit: 7}
	for pages := 1; ; pages++ {
		page := must.Get(d.Tickets(t.Context(), dispatcher, query))
		for _, r := range page.Tickets {
			seen[r.ID] = true
		}
		if query.Cursor = page.Next; page.Next == "" {
			if len(seen) != 48 || pages != 7 {
				t.Errorf("saw %d tickets on %d pages", len(seen), pages)
			}
			return
		}
	}
}

func TestIntakeReachesOnlyItsOwnTickets(t *testing.T) {
	t.Parallel()
	d, ctx := trained(t, desk.Options{Location: storetest.SQLite(t)}), t.Context()
	intake := desk.Caller{Name: "form", Role: desk.Intake}
	if r, _, _ := d.File(ctx, intake, ticket.Ticket{ID: "own", Title: topics["ana"]}); r.Decision.Expert != "ana" {
		t.Errorf("its receipt is %+v", r)
	}
	if r, _, _ := d.File(ctx, intake, ticket.Ticket{ID: "h0", Title: "x"}); r.Title != "" || r.Expert != "" {
		t.Errorf("another's id shows %+v", r)
	}
	_, _, err := d.File(ctx, intake, ticket.Ticket{Title: "x", Resolver: "ana"})
	refused(t, desk.ErrForbidden)(nil, err)
	refused(t, desk.ErrForbidden)(d.Rank(ctx, intake, ticket.Filed{Title: "x"}, firsthop.Request{Explain: true}))
	refused(t, desk.ErrNotFound)(d.Edit(ctx, intake, "h0", desk.Edit{Title: new("x")}))
	must.Get(d.Cancel(ctx, intake, "own", dispatch.Step{}))
}

func TestForgettingLeavesNoTraceAndHolds(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		const name, alias = "Zoe Quixley", "zq4711"
		d, ctx := open(t, desk.Options{Location: location, Outlets: []desk.Outlet{&messenger{}}}), t.Context()
		past := history("h", 160)
		for i := 0; i < len(past); i += 5 {
			past[i].Resolver, past[i].Route[0].Expert = name, alias
			past[i+1].Reporter, past[i+1].Description, past[i+1].Fields = alias, "ask ZOE\nQUIXLEY.", map[string]string{"cc": "zoe.quixley@example.org"}
		}
		must.Get(d.Import(ctx, admin, past, nil))
		must.Do(t, d.SetRoster(ctx, admin, dispatch.Roster{
			People: []dispatch.Person{{Name: name, Aliases: []string{alias}}, {Name: "new", Like: name}},
			Teams: []dispatch.Team{{Name: "ops", Members: []string{name}, Rota: "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\nDTSTART:20260101T000000Z\r\n" +
				"DURATION:P1D\r\nRRULE:FREQ=DAILY\r\nSUMMARY:On call: Zoe Qui\r\n xley\r\nDESCRIPTION:Call\\nZoe Quixley\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"}},
		}))
		must.Do(t, d.SetRule(ctx, admin, dispatch.Rule{Name: "hers", Words: []string{"vpn"}, Pin: alias}))
		must.Get(d.CreateToken(ctx, admin, desk.Caller{Name: alias, Role: desk.Viewer}))
		must.Do(t, d.Train(ctx, admin, nil, nil))
		must.Do(t, d.Train(ctx, admin, nil, nil))
		d.auto(nil)
		d.file("held", topics["ana"])
		d.file("done", "printer of "+name)
		must.Get(d.Resolve(ctx, desk.Operator(alias), "done", dispatch.Step{Expert: alias, Note: "regards, " + name}))
		var before bytes.Buffer
		must.Do(t, d.Backup(ctx, admin, &before))

		clean := func(when string) {
			t.Helper()
			var backup bytes.Buffer
			must.Do(t, d.Backup(ctx, admin, &backup))
			places := map[string][]byte{"a backup": must.Get(io.ReadAll(must.Get(gzip.NewReader(&backup)))), "the answers": []byte(d.everything(admin))}
			for _, path := range must.Get(filepath.Glob(filepath.Join(location.Folder, store.File+"*"))) {
				places[path] = must.Get(os.ReadFile(path))
			}
			for place, content := range places {
				for _, word := range []string{"xley", alias} {
					if i := bytes.Index(bytes.ToLower(content), []byte(word)); i >= 0 {
						t.Errorf("%s, %s holds %q", when, place, bytes.ToLower(content)[max(0, i-150):i+len(word)])
					}
				}
			}
			if page := must.Get(d.Tickets(ctx, admin, desk.Query{Words: "quixley"})); len(page.Tickets) > 0 || len(d.models().Models) != 1 {
				t.Errorf("%s, she is found, or an older model is left", when)
			}
		}
		must.Do(t, d.Forget(ctx, admin, name, false))
		if strings.Contains(string(must.Get(json.Marshal(d.ranking(topics["ana"])))), name) {
			t.Error("she is still ranked")
		}
		must.Do(t, d.Train(ctx, admin, nil, nil))
		clean("once forgotten")
		if s := d.story("held"); s.Expert != "" || s.Stage != dispatch.Waiting || d.story("h1").Description != "ask [forgotten]." {
			t.Errorf("her open ticket is %+v", s.Record)
		}

		past[0].ID = "again"
		must.Get(d.Import(ctx, admin, past, nil))
		d.file("later", "for "+alias)
		refused(t, desk.ErrInvalid)(d.Assign(ctx, admin, "later", dispatch.Step{Expert: name}))
		refused(t, desk.ErrInvalid)(nil, d.SetPerson(ctx, admin, dispatch.Person{Name: name}))
		clean("after another import")

		refused(t, desk.ErrConflict)(d.Restore(ctx, admin, bytes.NewReader(before.Bytes()), desk.Restoring{}))
		if !must.Get(d.Restore(ctx, admin, &before, desk.Restoring{Replace: true})) {
			t.Error("the restore saw nothing to erase")
		}
		must.Do(t, d.Train(ctx, admin, nil, nil))
		clean("after a restore")
	})
}

func TestOnlyAKnownPersonIsForgottenUnasked(t *testing.T) {
	t.Parallel()
	d, ctx := open(t, desk.Options{Location: storetest.SQLite(t)}), t.Context()
	must.Get(d.Import(ctx, admin, history("h", 8), nil))
	must.Do(t, d.SetPerson(ctx, admin, dispatch.Person{Name: "noor"}))
	for _, word := range []string{"toner", "anna"} {
		refused(t, desk.ErrNotFound)(nil, d.Forget(ctx, admin, word, false))
	}
	if d.file("1", "toner for anna").Title != "toner for anna" {
		t.Error("a refused name was erased")
	}
	for _, name := range []string{"ANA", "user3", "noor", "noor"} {
		must.Do(t, d.Forget(ctx, admin, name, false))
	}
	if must.Do(t, d.Forget(ctx, admin, "anna", true)); d.file("2", "for anna").Title != "for [forgotten]" {
		t.Error("a name that was insisted on is kept")
	}
}

func TestRetentionDeletesOldTickets(t *testing.T) {
	t.Parallel()
	d := trained(t, desk.Options{Location: storetest.SQLite(t), Retention: 48 * time.Hour}).start()
	must.Eventually(t, "old tickets are gone", func() bool { _, err := d.Ticket(t.Context(), admin, "h100"); return err != nil })
	d.story("h150")
	for _, c := range must.Get(d.Rank(t.Context(), admin, ticket.Filed{Title: topics["ana"]}, firsthop.Request{Explain: true})).Experts {
		for _, similar := range c.Reasons.Similar {
			d.story(similar.ID)
		}
	}
}
