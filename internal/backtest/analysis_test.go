package backtest

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

func TestWilsonInterval(t *testing.T) {
	for rate, want := range map[Rate][2]float64{{81, 263}: {0.2553, 0.3662}, {0, 20}: {0, 0.1611}, {29, 29}: {0.8830, 1}} {
		if got := rate.Estimate(); math.Abs(got.Low-want[0]) > 1e-4 || math.Abs(got.High-want[1]) > 1e-4 {
			t.Errorf("%v: got %+v, want %v", rate, got, want)
		}
	}
}

func TestSummary(t *testing.T) {
	bounced := &ticket.Ticket{Resolver: "bo"}
	trial := Trial{Trainings: 1, Outcomes: []Outcome{
		{Steps: 4, Listed: true, Confidence: 0.3, Ticket: bounced, Bounced: true, Rerouted: "bo", NextName: "cy"},
		{Steps: 1, Listed: true, Confidence: 0.9, Safe: true},
		{Steps: 3, Confidence: 0.7, Safe: true}, // unlisted, in a history with two resolvers
		{Steps: 1, Listed: true, Confidence: 0.8, Safe: true},
	}}
	for i := range trial.Outcomes {
		trial.Outcomes[i].Calibrated = true
	}
	s := trial.Summary()
	if s.P1 != (Rate{2, 4}) || s.P3 != (Rate{2, 4}) || s.P5 != (Rate{3, 4}) || s.MSTR.Value != 2.25 || s.Auto80 != 0.5 ||
		s.Assigned != (Rate{3, 4}) || s.Precision != (Rate{2, 3}) || s.Bounce != (Duel{Rate{1, 1}, Rate{0, 1}, 1}) {
		t.Errorf("got %+v", s)
	}
}

func TestDispatchersAreJudgedOnlyWhereTheyDispatched(t *testing.T) {
	early := time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)
	closed := early.Add(time.Hour)
	history := []ticket.Ticket{
		{Resolver: "bo", Resolved: closed, Route: []ticket.Hop{{Expert: "bo", At: early}}},
		{Resolver: "bo", Resolved: closed, Route: []ticket.Hop{{Expert: "bo", At: closed}}},
		{Resolver: "bo", Resolved: closed, Route: []ticket.Hop{{Expert: "bo"}}},
		{Resolver: "bo", Resolved: closed},
		{Resolver: "bo", Resolved: closed, Route: []ticket.Hop{{Expert: "desk", At: early}, {Expert: "bo", At: closed}}},
	}
	var outcomes []Outcome
	for i := range history {
		outcomes = append(outcomes, Outcome{Ticket: &history[i], Steps: 1})
	}
	if d := compareDispatchers(history, outcomes); d.All.Rival != (Rate{1, 2}) || d.All.Model != (Rate{2, 2}) || d.Excluded != 3 {
		t.Errorf("got %+v", d)
	}
	if d := compareDispatchers(history[:4], outcomes[:4]); d.Known() {
		t.Errorf("a history in which nothing ever bounced gave %+v", d)
	}
	firstLine := setFirstLineApart(Group{Name: "desk", Right: Rate{0, 2}}, outcomes, outcomes, true)
	if firstLine.Dispatch.Rival != (Rate{1, 2}) || firstLine.Escalation.Rival != (Rate{2, 2}) {
		t.Errorf("got %+v", firstLine)
	}
}

func TestEveryTicketIsInEveryBreakdown(t *testing.T) {
	history := desk(1500)
	for i := range history {
		history[i].Type = history[i].Reporter // more types than there are rows
	}
	a := run(t, history, Plan{Rankers: []string{"busiest", "svm"}}).Analyse()
	if a.Chosen.Ranker != "svm" || !a.Scope.MadeUp || len(a.ByType) != mostGroups+1 || len(a.Mistakes) != mostMistakes {
		t.Errorf("chose %s, with %d types and %d mistakes", a.Chosen.Ranker, len(a.ByType), len(a.Mistakes))
	}
	totals := map[string]Rate{"coverage": a.Coverage[len(a.Coverage)-1].Precision, "within 1": a.WithinK[0].Model}
	add := func(name string, r Rate) { totals[name] = Rate{totals[name].Hits + r.Hits, totals[name].Of + r.Of} }
	for _, group := range a.ByType {
		add("types", group.Right)
	}
	for _, group := range a.ByResolver {
		add("resolvers", group.Right)
	}
	for _, period := range a.OverTime {
		add("periods", period.Model)
	}
	for name, total := range totals {
		if total != a.Chosen.P1 {
			t.Errorf("%s add up to %v, want %v", name, total, a.Chosen.P1)
		}
	}
}

func TestVerdicts(t *testing.T) {
	won, lost := Duel{Rate{700, 1000}, Rate{300, 1000}, 500}, Duel{Rate{300, 1000}, Rate{700, 1000}, 500}
	for _, c := range []struct {
		advice Advice
		reason string
		change func(*Analysis)
	}{
		{Assign, "assigned 60% of new tickets by itself, 83%", func(*Analysis) {}},
		{Assign, "75% of those it assigns simply go to desk", func(a *Analysis) { a.FirstLine = &FirstLine{Own: Group{Name: "desk"}, Chosen: Rate{450, 600}} }},
		{Undecided, "random split", func(a *Analysis) { a.Scope.Split = AtRandom }},
		{Undecided, "only 60 tickets", func(a *Analysis) { a.Scope.Tested = 60 }},
		{Refrain, "busiest", func(a *Analysis) { a.Gain = Duel{Rate{700, 1000}, Rate{690, 1000}, 200} }},
		{Suggest, "dispatchers are right more often", func(a *Analysis) { a.Dispatch.Safe = lost }},
		{Refrain, "more often than its first three", func(a *Analysis) { a.Dispatch.Safe, a.Dispatch.Top3 = lost, lost }},
		{Suggest, "right only 70%", func(a *Analysis) { a.Chosen.Precision.Hits = 420 }},
		{Suggest, "too few tickets (6%)", func(a *Analysis) { a.Chosen.Assigned.Hits = 60 }},
		{Suggest, "cannot tell", func(a *Analysis) { a.Chosen.Assigned = Rate{} }},
		{Refrain, "for only 40%", func(a *Analysis) { a.Chosen.Assigned.Hits, a.Chosen.P3.Hits = 0, 400 }},
	} {
		a := Analysis{
			Scope: Scope{Split: ByTime, Tested: 1000, Precision: 0.8}, Gain: won,
			Chosen: Summary{P1: won.Model, P3: Rate{900, 1000}, Automation: Automation{Rate{600, 1000}, Rate{500, 600}}},
		}
		c.change(&a)
		if got := a.decide(); got.Advice != c.advice || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("want %s because %q, got %+v", c.advice, c.reason, got)
		}
	}
}
