package connect_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
)

var monitor = desk.Caller{Name: "monitor", Role: desk.Intake}

// notice is an Alertmanager's. Each alert is the minute at which it began, or its negative if it has cleared.
func notice(name string, minutes ...int) string {
	var alerts []string
	for _, minute := range minutes {
		status := map[bool]string{true: "firing", false: "resolved"}[minute > 0]
		alerts = append(alerts, fmt.Sprintf(`{"status": %q, "labels": {"alertname": %q}, "startsAt": "2026-03-01T09:%02d:00Z"}`, status, name, max(minute, -minute)))
	}
	return fmt.Sprintf(`{"groupKey": %q, "alerts": [%s]}`, name, strings.Join(alerts, ","))
}

func (f *fixture) deliver(hook, body string, header http.Header) (connect.Receipt, error) {
	return f.Deliver(f.t.Context(), monitor, connect.Delivery{Hook: hook, Body: []byte(body), Header: header.Get})
}

// tickets lists each ticket's status and expert, the oldest first.
func (f *fixture) tickets() string {
	var all []string
	for _, r := range slices.Backward(must.Get(f.Desk.Tickets(f.t.Context(), admin, desk.Query{})).Tickets) {
		all = append(all, strings.TrimSpace(string(r.Status)+" "+r.Expert))
	}
	return strings.Join(all, ", ")
}

func TestEpisodes(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		f := open(t, location, nil).start()
		var id string
		for i, step := range []struct {
			minutes []int
			// before is what a person does first.
			before  func()
			changes bool
			want    string
		}{
			{minutes: []int{-1}},
			{[]int{2}, nil, true, "open ana"},
			{[]int{2}, nil, false, "open ana"},
			{[]int{2, 3}, nil, false, "open ana"},
			{[]int{-2, 3}, nil, false, "open ana"},
			{[]int{-3}, nil, true, "cancelled"},
			{[]int{-3}, nil, false, "cancelled"},
			{[]int{2, 3}, nil, false, "cancelled"},
			{[]int{10}, nil, true, "cancelled, open ana"},
			{[]int{-3}, nil, false, "cancelled, open ana"},
			{[]int{10}, func() { must.Get(f.Desk.Accept(t.Context(), admin, id, dispatch.Step{})) }, false, "cancelled, open ana"},
			{[]int{-10}, nil, true, "cancelled, open ana"},
			{[]int{20}, func() { must.Get(f.Desk.Resolve(t.Context(), admin, id, dispatch.Step{})) }, true, "cancelled, closed ana, open ana"},
			{[]int{20}, func() { must.Get(f.Desk.Resolve(t.Context(), admin, id, dispatch.Step{Expert: "bo"})) }, false, "cancelled, closed ana, closed bo"},
			{[]int{-20}, nil, true, "cancelled, closed ana, closed bo"},
		} {
			if step.before != nil {
				step.before()
			}
			receipt := must.Get(f.deliver("alertmanager", notice("vpn", step.minutes...), nil))
			if got := f.tickets(); got != step.want || receipt.Changed != step.changes {
				t.Fatalf("step %d, %v: %q, changed: %v", i, step.minutes, got, receipt.Changed)
			} else if receipt.Ticket != nil {
				id = receipt.Ticket.ID
			}
		}
		if outcomes := must.Get(f.Desk.Outcomes(t.Context(), admin, time.Time{}, time.Now().Add(time.Hour), 10)); len(outcomes) != 2 {
			t.Errorf("%d tickets taught who resolves them", len(outcomes))
		}
	})
}

func TestOneTokenCannotClearAnothersAlert(t *testing.T) {
	t.Parallel()
	f := open(t, storetest.SQLite(t), nil).start()
	must.Get(f.deliver("grafana", notice("vpn", 1), nil))
	must.Get(f.Deliver(t.Context(), desk.Caller{Name: "other", Role: desk.Intake}, connect.Delivery{Hook: "grafana", Body: []byte(notice("vpn", -1))}))
	if got := f.tickets(); got != "open ana" {
		t.Error(got)
	}
}

func pagerDuty(id, event, agent, more string) string {
	status := map[bool]string{true: "resolved", false: "triggered"}[event == "resolved"]
	return fmt.Sprintf(`{"event": {"event_type": "incident.%s", "agent": {"type": "%s_reference", "summary": "cy"},
		"data": {"type": "incident", "id": %q, "status": %q, "title": "vpn", "created_at": "2026-03-01T09:00:00Z"%s}}}`, event, agent, id, status, more)
}

func TestPagerDutyAndZabbix(t *testing.T) {
	t.Parallel()
	f := open(t, storetest.SQLite(t), config.Connections{"pagerduty": {Secret: secretFile(t, "key")}}).start()
	const reopened = `, "reopened_at": "2026-03-02T09:00:00Z"`
	for i, step := range [][3]string{
		{"pagerduty", `{"event": {"event_type": "pagey.ping", "data": {"type": "ping"}}}`, ""},
		{"pagerduty", pagerDuty("P1", "triggered", "service", ""), "open ana"},
		{"pagerduty", pagerDuty("P1", "resolved", "user", ""), "closed cy"},
		{"pagerduty", pagerDuty("P1", "triggered", "service", ""), "closed cy"},
		{"pagerduty", pagerDuty("P1", "reopened", "user", reopened), "closed cy, open ana"},
		{"pagerduty", pagerDuty("P1", "resolved", "user", ""), "closed cy, open ana"},
		{"pagerduty", pagerDuty("P1", "resolved", "service", reopened), "closed cy, cancelled"},
		{"zabbix", `{"event_id": "7", "event_value": "1", "name": "printer"}`, "closed cy, cancelled, open bo"},
		{"zabbix", `{"event_id": "7", "event_value": "0", "name": "printer"}`, "closed cy, cancelled, cancelled"},
		{"zabbix", `{"event_id": "8", "event_value": "0", "name": "overtook its problem"}`, "closed cy, cancelled, cancelled, cancelled"},
		{"zabbix", `{"event_id": "8", "event_value": "1", "name": "printer"}`, "closed cy, cancelled, cancelled, cancelled"},
	} {
		header := http.Header{"X-Pagerduty-Signature": {"v1=" + secret.Sign("key", []byte(step[1]))}}
		must.Get(f.deliver(step[0], step[1], header))
		if again := must.Get(f.deliver(step[0], step[1], header)); f.tickets() != step[2] || again.Changed {
			t.Fatalf("step %d: %s; its replay changed something: %v", i, f.tickets(), again.Changed)
		}
	}
}

func TestSignatures(t *testing.T) {
	t.Parallel()
	key, nowhere := secretFile(t, "key\r\n"), "http://127.0.0.1:1" // no test here polls
	f := open(t, storetest.SQLite(t), config.Connections{
		"github": {Secret: key, URL: nowhere, Token: key, Repository: "a/b"}, "jira-dc": {Secret: key, URL: nowhere, Token: key, Projects: []string{"A"}},
		"pagerduty": {Secret: key}, "grafana": {Secret: key}, "timed": {Kind: "grafana", Secret: key, TimestampHeader: "X-Time"},
	})
	now := strconv.FormatInt(time.Now().Unix(), 10)
	for _, c := range []struct{ hook, header, prefix, covered, body string }{
		{"github", "X-Hub-Signature-256", "sha256=", "", `{"zen": "ping"}`},
		{"jira-dc", "X-Hub-Signature", "sha256=", "", `{}`},
		{"pagerduty", "X-PagerDuty-Signature", "v1=0123, v1=", "", pagerDuty("P1", "triggered", "service", "")},
		{"grafana", "X-Grafana-Alerting-Signature", "", "", notice("vpn", 1)},
		{"timed", "X-Grafana-Alerting-Signature", "", now + ":", notice("vpn", 1)},
	} {
		send := func(signature, at string) error {
			header := http.Header{"X-Time": {at}}
			header.Set(c.header, signature)
			_, err := f.deliver(c.hook, c.body, header)
			return err
		}
		before, right := f.tickets(), c.prefix+secret.Sign("key", []byte(c.covered+c.body))
		for name, err := range map[string]error{
			"none": send("", now), "only a prefix": send(c.prefix, now), "cut": send(right[:len(right)-1], now),
			"of another key":  send(c.prefix+secret.Sign("other", []byte(c.covered+c.body)), now),
			"of another body": send(c.prefix+secret.Sign("key", []byte(c.covered+c.body+" ")), now),
			"old":             send(c.prefix+secret.Sign("key", []byte("1700000000:"+c.body)), "1700000000"),
		} {
			if !errors.Is(err, connect.ErrSignature) || f.tickets() != before {
				t.Errorf("%s, %s: %v", c.hook, name, err)
			}
		}
		must.Do(t, send(right, now))
	}
	// GitHub's own example.
	if got := secret.Sign("It's a Secret to Everybody", []byte("Hello, World!")); got != "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17" {
		t.Error(got)
	}
}
