package alert

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/ticket"
)

// maxDescribed different alerts of a group are described in its ticket.
const maxDescribed = 20

// maxAlerts is more than real ones fit into a body. Empty ones would take 30 times their size in memory.
const maxAlerts = 100_000

type group struct {
	Status, Receiver, GroupKey string
	OrgID, TruncatedAlerts     int64
	GroupLabels, CommonLabels  map[string]string
	CommonAnnotations          map[string]string
	Alerts                     members
}

type members []member

// UnmarshalJSONFrom stops at maxAlerts.
func (m *members) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() != '[' {
		return json.UnmarshalDecode(in, (*[]member)(m))
	}
	*m = nil
	_, err := in.ReadToken()
	for err == nil && in.PeekKind() != ']' {
		if len(*m) == maxAlerts {
			return fmt.Errorf("it lists more than %d alerts", maxAlerts)
		}
		*m = append(*m, member{})
		err = json.UnmarshalDecode(in, &(*m)[len(*m)-1])
	}
	if err == nil {
		_, err = in.ReadToken()
	}
	return err
}

type member struct {
	Status              string
	Labels, Annotations map[string]string
	StartsAt, EndsAt    time.Time
}

// Alertmanager reads the webhook of Prometheus Alertmanager, and Grafana's, which has its shape.
func Alertmanager(body []byte) (*dispatch.Signal, error) {
	var g group
	if err := decode(body, &g); err != nil {
		return nil, err
	}
	if len(g.Alerts) == 0 {
		return nil, invalid("the body lists no alerts; a custom payload cannot be read")
	}
	// A firing group lists the alerts that have just cleared too.
	alerts := slices.DeleteFunc(slices.Clone(g.Alerts), func(a member) bool { return cmp.Or(a.Status, g.Status) == "resolved" })
	signal := &dispatch.Signal{Group: g.key(), Firing: len(alerts) > 0}
	if !signal.Firing {
		if alerts = g.Alerts; g.TruncatedAlerts > 0 { // the status is that of what is left after the cut
			return nil, nil
		}
	}
	signal.Oldest = slices.MinFunc(alerts, func(a, b member) int { return a.StartsAt.Compare(b.StartsAt) }).StartsAt.UTC()
	signal.Newest = slices.MaxFunc(alerts, func(a, b member) int { return a.StartsAt.Compare(b.StartsAt) }).StartsAt.UTC()
	signal.Ended = slices.MaxFunc(alerts, func(a, b member) int { return a.EndsAt.Compare(b.EndsAt) }).EndsAt.UTC()
	if signal.Oldest.Year() < 1 || max(signal.Newest.Year(), signal.Ended.Year()) > 9999 {
		return nil, invalid("an alert's time is out of range")
	}
	signal.Ticket = g.ticket(alerts)
	return signal, nil
}

// key falls back on labels, as a payload made by hand may have no groupKey.
func (g *group) key() string {
	key := g.GroupKey
	for _, labels := range []map[string]string{g.GroupLabels, g.CommonLabels, g.Alerts[0].Labels} {
		if key == "" && len(labels) > 0 {
			key = fmt.Sprintf("%q", labels)
		}
	}
	return fmt.Sprintf("%d %q %s", g.OrgID, g.Receiver, key)
}

func (g *group) ticket(alerts []member) ticket.Ticket {
	all, summaries := labels{}, labels{}
	var texts []string
	for _, a := range alerts {
		for name, value := range a.Labels {
			all.add(name, value)
		}
		summaries.add("", a.Annotations["summary"])
		for _, name := range [...]string{"summary", "description", "message"} {
			if text := a.Annotations[name]; text != "" && len(texts) < 2*maxDescribed && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	title := cmp.Or(g.CommonAnnotations["summary"], all.text("alertname"), summaries.text(""))
	if len(summaries[""]) == 1 {
		title = summaries[""][0]
	}
	if texts = slices.DeleteFunc(texts, func(text string) bool { return text == title }); len(alerts) > 1 {
		texts = append(texts, fmt.Sprintf("(%d alerts)", int64(len(alerts))+g.TruncatedAlerts))
	}
	return ticket.Ticket{
		Title: cmp.Or(cut(title, maxTitle), "Alert"), Description: cut(strings.Join(texts, "\n"), maxDescription), Type: all.text("alertname"), Fields: all.fields(),
	}
}
