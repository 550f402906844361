package desk_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
)

func TestSessionsHoldOnEveryReplica(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		ctx, one, other := t.Context(), open(t, desk.Options{Location: location}), open(t, desk.Options{Location: location})
		token := must.Get(one.CreateToken(ctx, admin, dispatcher))
		code := must.Get(one.Invite(ctx, token))
		secret := must.Get(other.SignIn(ctx, code, time.Hour))
		refused(t, desk.ErrToken)(one.SignIn(ctx, code, time.Hour))
		refused(t, desk.ErrToken)(one.SignIn(ctx, secret, time.Hour))
		if who := must.Get(one.Session(ctx, secret)); who.Name != dispatcher.Name {
			t.Errorf("the session is that of %+v", who)
		}
		must.Do(t, other.RevokeToken(ctx, admin, dispatcher.Name))
		refused(t, desk.ErrToken)(one.Session(ctx, secret))
	})
}

func TestPerformanceSaysWhoWasRight(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		ctx, f := t.Context(), trained(t, desk.Options{Location: location})
		// All are suggested for ana. A minus declines, and the last one resolves without being assigned.
		cases := []string{"ana ana", "bo bo", "-ana bo bo", "bo ana", "bo ana", "bo cy", "cy"}
		for i := range cases {
			f.file(fmt.Sprint("t", i), topics["ana"])
		}
		for i, steps := range cases {
			id, names := fmt.Sprint("t", i), strings.Fields(steps)
			for _, name := range names[:len(names)-1] {
				if declined, ok := strings.CutPrefix(name, "-"); ok {
					must.Get(f.Decline(ctx, admin, id, dispatch.Step{Expert: declined}))
				} else {
					must.Get(f.Assign(ctx, admin, id, dispatch.Step{Expert: name}))
				}
			}
			f.resolve(id, names[len(names)-1])
		}
		p := must.Get(f.Performance(ctx, dispatcher, 1000))
		d := p.Disagreements
		got := []any{p.Tickets, p.Suggestion, p.FirstHop, p.Steps, []int{d.Agreed, d.Person, d.Service, d.Neither}, p.Bounces}
		want := []any{167, backtest.Rate{Hits: 3, Of: 7}, backtest.Rate{Hits: 3, Of: 6}, 9, []int{1, 2, 2, 1}, []desk.Bounce{{From: "bo", To: "ana", Tickets: 2}}}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestSoleExperts(t *testing.T) {
	t.Parallel()
	ctx, f := t.Context(), open(t, desk.Options{Location: storetest.SQLite(t)})
	tickets := history("h", 80)
	for i := range tickets[:12] {
		if tickets[i].Resolver == "cy" {
			tickets[i].Resolver = "dan"
		}
	}
	must.Get(f.Import(ctx, admin, tickets, nil))
	must.Do(t, f.SetTeam(ctx, admin, dispatch.Team{Name: "HR", Members: []string{"hana"}, Confidential: true}))
	expect := func(want string) {
		t.Helper()
		experts, _, err := f.SoleExperts(ctx, dispatcher, time.Minute)
		var got []string
		for _, e := range experts {
			got = append(got, e.Name+":"+e.Topics[0].Name)
		}
		if must.Do(t, err); fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	expect("[ana:drops bo:empty]")
	must.Do(t, f.SetPerson(ctx, admin, dispatch.Person{Name: "dan", Left: true}))
	expect("[ana:drops bo:empty cy:backup]")
}

func TestStoredBacktestNamesNobody(t *testing.T) {
	t.Parallel()
	ctx, f, tickets := t.Context(), open(t, desk.Options{Location: storetest.SQLite(t)}), history("ticket-", 600)
	for i := range tickets {
		if tickets[i].Resolver != "hana" {
			tickets[i].Resolver, tickets[i].Route = "first.line", nil
		}
	}
	must.Get(f.Import(ctx, admin, tickets, nil))
	must.Do(t, f.Backtest(ctx, admin, nil))
	result := must.Get(f.LastBacktest(ctx, dispatcher))
	if text := fmt.Sprintf("%+v", *result); !strings.HasSuffix(result.Verdict.Reason, "the busiest expert") || strings.Contains(text, "first.line") || strings.Contains(text, "hana") {
		t.Errorf("the back-test is %s", text)
	}
}
