package dispatch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/ticket"
)

// noon is on a Wednesday.
var noon = time.Date(2026, time.March, 4, 12, 0, 0, 0, time.UTC)

type (
	people = []dispatch.Person
	teams  = []dispatch.Team
	rules  = []dispatch.Rule
)

// work gives "busy" 3 open tickets and "veteran" many resolved ones, and has "idle" idle for a year.
type work struct{}

func when[T any](names []string, name string, value T) (zero T) {
	return map[bool]T{true: value}[slices.Contains(names, name)]
}
func (work) Open(names []string, _ int) int         { return when(names, "busy", 3) }
func (work) Resolved(names []string, limit int) int { return when(names, "veteran", limit) }
func (work) Idle(names []string) time.Duration      { return when(names, "idle", 365*24*time.Hour) }

// question reads a ranking such as "ana 0.9 bo 0.1". The threshold is 0.6.
func question(ranking string) dispatch.Question {
	c := dispatch.NewCase("1")
	c.Title, c.Type, c.Fields = "Kafka broker db-01 is down", "Outage", map[string]string{"Site": "Lyon"}
	q := dispatch.Question{Case: &c, Now: noon, Model: 1, Threshold: 0.6, Work: work{}}
	for words := strings.NewReader(ranking); words.Len() > 0; {
		var candidate firsthop.Candidate
		if _, err := fmt.Fscan(words, &candidate.Expert, &candidate.Probability); err != nil {
			panic(err)
		}
		q.Ranking.Experts = append(q.Ranking.Experts, candidate)
	}
	return q
}

func setup(t rapid.TB, changes map[string]any, roster dispatch.Roster, rules rules) *dispatch.Setup {
	policy := dispatch.DefaultPolicy()
	policy.Mode, policy.Holdout = dispatch.ModeAuto, 0
	policy, err := policy.With(changes)
	if err != nil {
		t.Fatal(err)
	}
	s, err := dispatch.NewSetup(policy, roster, rules, noon)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestDecide(t *testing.T) {
	const sure, split = "ana 0.7 bo 0.2 cy 0.1", "ana 0.45 bo 0.4 cy 0.15"
	net := dispatch.Team{Name: "net", Members: []string{"ana", "bo"}}
	onCall, secret := net, net
	onCall.Rota, secret.Confidential = calendar("DTSTART;VALUE=DATE:20260304", "SUMMARY:bo"), true
	type set = map[string]any
	for name, c := range map[string]struct {
		ranking, tried, want, skipped string
		policy                        set
		people                        people
		teams                         teams
		rules                         rules
		unfamiliar                    bool
	}{
		"sure":                      {ranking: sure, want: "assign ana"},
		"unsure":                    {ranking: split, want: "suggest ana"},
		"unfamiliar":                {ranking: sure, teams: teams{net}, unfamiliar: true, want: "suggest ana"},
		"suggest mode":              {ranking: sure, policy: set{"mode": "suggest"}, want: "suggest ana"},
		"held out":                  {ranking: sure, policy: set{"holdout": 1}, want: "suggest ana"},
		"a team goes further":       {ranking: sure, teams: teams{net}, policy: set{"mode": "suggest", "team_modes": set{"net": "auto"}}, want: "assign ana"},
		"a team is paused":          {ranking: sure, teams: teams{net}, policy: set{"team_modes": set{"net": "paused"}}, want: "hold ana"},
		"a pause beats a team":      {ranking: sure, teams: teams{net}, policy: set{"mode": "paused", "team_modes": set{"net": "auto"}}, want: "hold ana"},
		"the team is likely":        {ranking: split, teams: teams{{Name: "all", Members: []string{"ana", "bo", "cy"}}, net}, want: "assign net"},
		"its person on call":        {ranking: sure, teams: teams{onCall}, want: "assign bo", skipped: "ana is not on call"},
		"its people are all away":   {ranking: split, teams: teams{net}, people: people{{Name: "ana", Left: true}, {Name: "bo", Left: true}}, want: "suggest cy", skipped: "ana has left"},
		"aliases add up":            {ranking: split, people: people{{Name: "Ana Li", Aliases: []string{"ANA", "bo"}}}, want: "assign Ana Li"},
		"absent on the last day":    {ranking: sure, people: people{{Name: "ana", Absences: []dispatch.Absence{{From: "2026-03-02", To: "2026-03-04"}}}}, want: "suggest bo", skipped: "ana is absent"},
		"back, in her own zone":     {ranking: sure, people: people{{Name: "ana", TimeZone: "Pacific/Auckland", Absences: []dispatch.Absence{{From: "2026-03-02", To: "2026-03-04"}}}}, want: "assign ana"},
		"off shift":                 {ranking: sure, people: people{{Name: "ana", TimeZone: "America/New_York", Shifts: []dispatch.Shift{{From: "09:00", To: "17:00"}}}}, want: "suggest bo", skipped: "ana is off shift"},
		"on yesterday's night":      {ranking: sure, people: people{{Name: "ana", TimeZone: "America/Los_Angeles", Shifts: []dispatch.Shift{{Days: []string{"Tue"}, From: "22:00", To: "06:00"}}}}, want: "assign ana"},
		"at the cap":                {ranking: "busy 0.9 bo 0.1", people: people{{Name: "busy", MaxOpen: 3}}, want: "suggest bo", skipped: "busy is at the cap of 3 open tickets"},
		"below the cap":             {ranking: "busy 0.9", people: people{{Name: "busy", MaxOpen: 4}}, want: "assign busy"},
		"long inactive":             {ranking: "idle 0.9", want: "suggest idle"},
		"a newcomer comes second":   {ranking: sure, people: people{{Name: "new", Like: "ana"}}, want: "assign ana"},
		"a newcomer stands in":      {ranking: sure, people: people{{Name: "new", Like: "ana"}, {Name: "ana", Left: true}}, want: "suggest new", skipped: "ana has left"},
		"a newcomer's skills":       {ranking: split, people: people{{Name: "new", Skills: []string{"kafka", "DB 01", "sap"}}}, want: "suggest new"},
		"no longer new":             {ranking: split, people: people{{Name: "veteran", Skills: []string{"kafka", "broker"}}}, want: "suggest ana"},
		"pinned to an unknown name": {ranking: sure, rules: rules{{Name: "r", Type: "Outage", Pin: "zed"}}, want: "suggest zed"},
		"pinned to a past resolver": {ranking: sure, rules: rules{{Name: "r", Type: "Outage", Pin: "veteran"}}, want: "assign veteran"},
		"pinned":                    {ranking: sure, people: people{{Name: "zed"}}, rules: rules{{Name: "r", Type: "outage", Fields: map[string]string{"site": "lyon"}, Pin: "zed"}}, want: "assign zed"},
		"the first pin counts":      {ranking: sure, rules: rules{{Name: "r", Type: "Outage", Pin: "cy"}, {Name: "s", Type: "Outage", Pin: "bo"}}, want: "assign cy"},
		"pinned to whoever is on":   {ranking: "cy 0.9", teams: teams{onCall}, rules: rules{{Name: "r", Type: "Outage", Pin: "net"}}, want: "assign bo"},
		"part of a word is no rule": {ranking: sure, rules: rules{{Name: "r", Words: []string{"broke"}, Pin: "zed"}}, want: "assign ana"},
		"a team is excluded":        {ranking: sure, teams: teams{net}, rules: rules{{Name: "r", Words: []string{"kafka"}, Exclude: []string{"net"}}}, want: "suggest cy", skipped: `ana is excluded by rule "r"`},
		"a secret stays inside":     {ranking: sure, teams: teams{secret}, rules: rules{{Name: "r", Type: "Outage", Pin: "cy"}}, want: "suggest cy"},
		"bounced":                   {ranking: sure, tried: "cy", want: "suggest ana", skipped: "cy has been tried"},
		"told to go on":             {ranking: sure, tried: "ana", policy: set{"go_on": true}, want: "assign bo", skipped: "ana has been tried"},
		"out of hops":               {ranking: sure, tried: "ana bo", policy: set{"max_hops": 2}, want: "fallback fallback", skipped: "ana has been tried"},
		"out of experts":            {ranking: "ana 1", tried: "ana", policy: set{"fallback": "triage"}, want: "fallback triage", skipped: "ana has been tried"},
	} {
		t.Run(name, func(t *testing.T) {
			q := question(c.ranking)
			q.Ranking.Unfamiliar = c.unfamiliar
			for expert := range strings.FieldsSeq(c.tried) {
				q.Case.Route, q.Cause = append(q.Case.Route, ticket.Hop{Expert: expert}), dispatch.Bounced
			}
			d, skipped := setup(t, c.policy, dispatch.Roster{People: c.people, Teams: c.teams}, c.rules).Decide(q), ""
			if len(d.Skipped) > 0 {
				skipped = d.Skipped[0].Expert + " " + d.Skipped[0].Reason
			}
			if got := fmt.Sprint(d.Action, " ", d.Expert); got != c.want || skipped != c.skipped {
				t.Errorf("got %q (%s) skipping %q, want %q skipping %q", got, d.Reason, skipped, c.want, c.skipped)
			}
		})
	}
}

func TestTheHoldoutIsAboutItsShare(t *testing.T) {
	s, q, left := setup(t, map[string]any{"holdout": 0.05}, dispatch.Roster{}, nil), question("ana 0.9"), 0
	for i := range 4000 {
		if q.Case.ID = fmt.Sprint("INC", i); s.Decide(q).Action == dispatch.Suggest {
			left++
		}
	}
	if left < 160 || left > 240 {
		t.Errorf("%d of 4,000 were left to people", left)
	}
}

// Whatever people do, the service never repeats an expert in a round, never overrides a person, and teaches only what people chose.
func TestAnySteps(t *testing.T) {
	s := setup(t, map[string]any{"go_on": true, "max_hops": 3}, dispatch.Roster{}, nil)
	moves := []func(*dispatch.Case, *dispatch.Step, time.Time) error{s.Assign, s.Accept, s.Resolve, s.Reopen, s.Decline, s.Cancel, nil}
	rapid.Check(t, func(t *rapid.T) {
		q, chosen := question("ana 0.7 bo 0.2 cy 0.06 di 0.04"), map[string]bool{}
		c := q.Case
		s.Follow(q, s.Decide(q))
		q.Cause = dispatch.Bounced
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(moves)-1), 0, 20).Draw(t, "moves") {
			step, timedOut := dispatch.Step{Expert: rapid.SampledFrom([]string{"", "ana", "bo", "zed"}).Draw(t, "expert")}, moves[i] == nil
			before := fmt.Sprint(*c)
			if !timedOut && moves[i](c, &step, noon) != nil {
				if after := fmt.Sprint(*c); after != before {
					t.Fatalf("a refused step changed %s to %s", before, after)
				}
				continue
			}
			chosen[step.Expert] = chosen[step.Expert] || i < 4
			if c.Status == ticket.Open && (c.Expert == "" || timedOut) {
				d := s.Decide(q)
				tried := slices.ContainsFunc(c.Route[c.Round:], func(hop ticket.Hop) bool { return hop.Expert == d.Expert })
				if d.Action == dispatch.Assign && (tried || chosen[c.Expert] && c.Expert != "" || len(c.Route)-c.Round >= 3) {
					t.Fatalf("assigned %s to %+v", d.Expert, c)
				}
				s.Follow(q, d)
			}
			for _, hop := range s.Evidence(c).Route {
				if !chosen[hop.Expert] {
					t.Fatalf("%s counts as evidence in %+v", hop.Expert, c)
				}
			}
		}
	})
}

func TestMistakesAreNamed(t *testing.T) {
	for want, roster := range map[string]dispatch.Roster{
		"already names ana": {People: people{{Name: "ana"}, {Name: "bo", Aliases: []string{"Ana"}}}},
		"not a time zone":   {People: people{{Name: "ana", TimeZone: "Paris"}}},
		"not a day":         {People: people{{Name: "ana", Shifts: []dispatch.Shift{{Days: []string{"mo"}, From: "9:00", To: "24:00"}}}}},
		"a shift runs":      {People: people{{Name: "ana", Shifts: []dispatch.Shift{{From: "9am", To: "5pm"}}}}},
		"an absence runs":   {People: people{{Name: "ana", Absences: []dispatch.Absence{{From: "2026-03-05", To: "2026-03-04"}}}}},
		"two teams":         {Teams: teams{{Name: "net"}, {Name: "Net"}}},
		"not an iCalendar":  {Teams: teams{{Name: "net", Rota: "date,who"}}},
	} {
		if _, err := dispatch.NewSetup(dispatch.DefaultPolicy(), roster, nil, noon); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
