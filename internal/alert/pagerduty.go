package alert

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/ticket"
)

type reference struct{ Type, Summary string }

type incident struct {
	ID, Status, Title, Urgency string
	Service, Priority          reference
	Created                    time.Time `json:"created_at"`
	Reopened                   time.Time `json:"reopened_at"`
}

// PagerDuty reads a webhook of version 3. Whom the escalation policy has paged says nothing of who
// resolves an incident, so only the person who resolves it counts.
func PagerDuty(body []byte) (*dispatch.Signal, error) {
	var delivery struct {
		Event *struct {
			Type  string `json:"event_type"`
			Agent reference
			Data  json.RawMessage
		}
	}
	if err := decode(body, &delivery); err != nil {
		return nil, err
	} else if delivery.Event == nil {
		return nil, invalid("the body has no event; subscribe with webhooks of version 3")
	}
	event := delivery.Event
	var about reference
	if json.Unmarshal(event.Data, &about) != nil || about.Type != "incident" {
		return nil, nil //nolint:nilerr // three refusals would switch the subscription off for a day
	}
	var in incident
	if err := decode(event.Data, &in); err != nil {
		return nil, err
	} else if in.ID == "" {
		return nil, invalid("the incident has no id")
	}
	if in.Status == "resolved" && event.Type != "incident.resolved" { // its agent is not the resolver
		return nil, nil
	}
	fields := labels{}
	fields.add("service", in.Service.Summary)
	fields.add("priority", in.Priority.Summary)
	fields.add("urgency", in.Urgency)
	began := cmp.Or(in.Reopened, in.Created)
	signal := &dispatch.Signal{
		Group: in.ID, Exact: true, Firing: in.Status != "resolved", Oldest: began, Newest: began,
		Ticket: ticket.Ticket{Title: cmp.Or(cut(in.Title, maxTitle), "Incident"), Fields: fields.fields()},
	}
	if !signal.Firing && event.Agent.Type == "user_reference" {
		signal.Resolver = event.Agent.Summary
	}
	return signal, nil
}
