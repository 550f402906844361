package config_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
)

func FuzzConfig(f *testing.F) {
	f.Add(`listen: ":1"
dispatch: {mode: auto, priorities: [{match: [1, a], sla: 1d}], team_modes: {a: paused}}
training: {every: 1d, ranker: cnn, params: {n: 3}, seed: 1}
log: {level: debug}
console: {oidc: {issuer: "https://a.test", client_id: a, client_secret: {env: A}, roles: {a: admin}}}
connections:
  jira: &a {url: "https://a.test", user: a, token: {file: a}, projects: [A], statuses: {a: open}, assign: yes}
  b: {<<: [*a], kind: jira, prefix: b}`)
	f.Fuzz(func(_ *testing.T, text string) {
		if c := config.Default(); config.Decode(strings.NewReader(text), &c) == nil && c.Check() == nil {
			must.Get(dispatch.DefaultPolicy().With(c.Dispatch))
		}
	})
}

// idle is a desk on which nobody has worked.
type idle struct{}

func (idle) Open([]string, int) int      { return 0 }
func (idle) Resolved([]string, int) int  { return 0 }
func (idle) Idle([]string) time.Duration { return 0 }

// FuzzRosterAndRules wants whatever is accepted to decide, and to come back the same from "show" and "set".
func FuzzRosterAndRules(f *testing.F) {
	f.Add(`roster:
  teams: [{name: HR, members: [ana, 007], confidential: true, former: {bo: 2026-01-01T00:00:00Z}}]
  people:
    - {name: ana, aliases: [a], time_zone: Europe/Paris, shifts: [{days: [mon], from: 9:00, to: "24:00"}], max_open: 1}
    - {name: cy, like: ana, skills: [vpn drops], absences: [{from: 2027-08-02, to: 2027-08-20}]}
rules: [{name: a, words: [vpn], fields: {site: ""}, pin: HR, exclude: [cy]}]`)
	type file struct {
		Roster dispatch.Roster `json:"roster"`
		Rules  []dispatch.Rule `json:"rules,omitempty"`
	}
	f.Fuzz(func(t *testing.T, text string) {
		var read, again file
		if config.Decode(strings.NewReader(text), &read) != nil {
			return
		}
		setup, err := dispatch.NewSetup(dispatch.DefaultPolicy(), read.Roster, read.Rules, time.Now())
		if err != nil {
			return
		}
		setup.Decide(dispatch.Question{Case: &dispatch.Case{Title: "vpn drops"}, Now: time.Now(), Work: idle{}})
		shown := must.Get(config.Encode(read))
		if err := config.Decode(bytes.NewReader(shown), &again); err != nil || !bytes.Equal(must.Get(json.Marshal(read)), must.Get(json.Marshal(again))) {
			t.Errorf("%+v is shown as\n%s\nwhich gives %+v, %v", read, shown, again, err)
		}
	})
}
