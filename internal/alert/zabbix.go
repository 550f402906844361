package alert

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"strings"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/ticket"
)

// ZabbixMediaType is the file to import into Zabbix, which has no webhook of a fixed shape.
//
//go:embed zabbix.yaml
var ZabbixMediaType string

// Zabbix reads what [ZabbixMediaType] sends: its parameters, all as text.
func Zabbix(body []byte) (*dispatch.Signal, error) {
	var event map[string]string
	if err := decode(body, &event); err != nil {
		return nil, err
	}
	if isMacro(event["event_id"]) { // the media type's Test button
		return nil, nil
	}
	for name, value := range event {
		if value == "*UNKNOWN*" || isMacro(value) {
			delete(event, name)
		}
	}
	if event["event_id"] == "" || event["event_value"] != "0" && event["event_value"] != "1" {
		return nil, invalid("event_id and event_value are needed; import the media type that \"firsthop connect zabbix\" prints")
	}
	fields := labels{}
	var tags []struct{ Tag, Value string }
	_ = json.Unmarshal([]byte(event["tags"]), &tags) // an event need have none
	for _, tag := range tags {
		fields.add(tag.Tag, cmp.Or(tag.Value, tag.Tag))
	}
	for _, name := range []string{"host", "host_groups", "severity"} {
		fields.add(name, event[name])
	}
	return &dispatch.Signal{
		Group: event["event_id"], Exact: true, Firing: event["event_value"] == "1",
		Ticket: ticket.Ticket{
			Title: cmp.Or(cut(event["name"], maxTitle), "Problem"), Fields: fields.fields(),
			Description: cut(event["description"]+"\n"+event["data"], maxDescription),
		},
	}, nil
}

// isMacro reports whether a value is one that Zabbix did not fill in, such as {EVENT.OPDATA}.
func isMacro(value string) bool {
	name, opened := strings.CutPrefix(value, "{")
	return opened && strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ.") == "}"
}
