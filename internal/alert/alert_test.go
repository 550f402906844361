package alert_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/firsthop/firsthop/internal/alert"
	"github.com/firsthop/firsthop/internal/dispatch"
)

var cases = []struct {
	read       alert.Reader
	body, want string
}{
	{alert.Alertmanager, `{"version": "4", "groupKey": "k", "notification_reason": "new", "alerts": [
		{"status": "firing", "labels": {"alertname": "Disk", "host": "b", "__rule": "1"}, "annotations": {"summary": "Disk is full", "description": "b: 99%"}},
		{"status": "firing", "labels": {"alertname": "Disk", "host": "a"}, "annotations": {"summary": "Disk is full", "description": "a: 97%"}},
		{"status": "resolved", "labels": {"alertname": "Disk", "host": "c"}, "annotations": {"summary": "Other"}}]}`,
		`true {"title":"Disk is full","description":"b: 99%\na: 97%\n(2 alerts)","type":"Disk","fields":{"alertname":"Disk","host":"a, b"}}`},
	{alert.Alertmanager, `{"version": "1", "orgId": 1, "status": "firing", "alerts": [
		{"labels": {"alertname": "CPU"}, "annotations": {"summary": "Hot"}, "values": {"B": 4.2}}, {"labels": {"alertname": "RAM"}, "annotations": {"summary": "Full"}}]}`,
		`true {"title":"CPU, RAM","description":"Hot\nFull\n(2 alerts)","type":"CPU, RAM","fields":{"alertname":"CPU, RAM"}}`},
	{alert.Alertmanager, `{"status": "resolved", "alerts": [{"labels": {"job": "x"}}]}`, `false {"title":"Alert","fields":{"job":"x"}}`},
	{alert.Alertmanager, `{"status": "resolved", "truncatedAlerts": 3, "alerts": [{"status": "resolved"}]}`, "nothing"},
	{alert.Alertmanager, `{"text": "my own template"}`, "the body lists no alerts"},
	{alert.Alertmanager, `{"alerts": [{"labels": {"port": 80}}]}`, `"alerts.0.labels.port" cannot be a JSON number`},
	{alert.Alertmanager, `{"alerts": {}}`, `"alerts" cannot be a JSON object`},
	{alert.PagerDuty, `{"event": {"event_type": "incident.triggered", "agent": null, "data": {"type": "incident", "id": "P1", "status": "triggered",
		"title": "Down", "service": {"summary": "API"}, "priority": null, "urgency": "high", "reopened_at": null}}}`,
		`true {"title":"Down","fields":{"service":"API","urgency":"high"}}`},
	{alert.PagerDuty, `{"event": {"event_type": "incident.annotated", "data": {"type": "incident_note", "id": 5}}}`, "nothing"},
	{alert.PagerDuty, `{"messages": []}`, "the body has no event"},
	{alert.Zabbix, `{"event_id": "7", "event_value": "1", "name": "Ping", "data": "{EVENT.OPDATA}", "description": "*UNKNOWN*", "host": "db1", "severity": "High",
		"tags": "[{\"tag\": \"scope\", \"value\": \"net\"}, {\"tag\": \"scope\", \"value\": \"db\"}, {\"tag\": \"prod\", \"value\": \"\"}]"}`,
		`true {"title":"Ping","fields":{"host":"db1","prod":"prod","scope":"db, net","severity":"High"}}`},
	{alert.Zabbix, `{"name": "Ping"}`, "event_id and event_value are needed"},
}

func read(reader alert.Reader, body []byte) string {
	signal, err := reader(body)
	if err != nil {
		return err.Error()
	} else if signal == nil {
		return "nothing"
	}
	text, _ := json.Marshal(signal.Ticket)
	return fmt.Sprintf("%v %s", signal.Firing, text)
}

func TestReaders(t *testing.T) {
	for _, c := range cases {
		if got := read(c.read, []byte(c.body)); !strings.HasPrefix(got, c.want) {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestALargeGroupMakesASmallTicket(t *testing.T) {
	var alerts []string
	for i := range 5000 {
		alerts = append(alerts, fmt.Sprintf(`{"labels": {"host": "h%d", "label%d": "x"}, "annotations": {"description": "%0900d"}}`, i, i, i))
	}
	if got := read(alert.Alertmanager, []byte(`{"alerts": [`+strings.Join(alerts, ",")+`]}`)); !strings.HasPrefix(got, "true") || len(got) > 12_000 {
		t.Errorf("%d bytes: %.200s", len(got), got)
	}
}

func TestTheMediaTypeSendsWhatIsRead(t *testing.T) {
	var file struct {
		Export struct {
			Types []struct {
				Parameters []struct{ Name, Value string }
			} `yaml:"media_types"`
		} `yaml:"zabbix_export"`
	}
	if err := yaml.Unmarshal([]byte(alert.ZabbixMediaType), &file); err != nil {
		t.Fatal(err)
	}
	send := func(macros ...string) string {
		event := map[string]string{}
		for _, parameter := range file.Export.Types[0].Parameters {
			event[parameter.Name] = strings.NewReplacer(macros...).Replace(parameter.Value)
		}
		body, _ := json.Marshal(event)
		return read(alert.Zabbix, body)
	}
	got := send() + " " + send("{EVENT.ID}", "7", "{EVENT.VALUE}", "1", "{EVENT.NAME}", "Ping", "{HOST.HOST}", "db1", "{EVENT.OPDATA}", "5 lost")
	if want := `nothing true {"title":"Ping","description":"5 lost","fields":{"host":"db1"}}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func FuzzReaders(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c.body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, reader := range []alert.Reader{alert.Alertmanager, alert.PagerDuty, alert.Zabbix} {
			signal, err := reader(body)
			if _, unstorable := json.Marshal(signal); err != nil && !errors.Is(err, dispatch.ErrInvalid) || unstorable != nil || signal != nil && signal.Ticket.Title == "" {
				t.Fatalf("%+v: %v, %v", signal, err, unstorable)
			}
		}
	})
}
