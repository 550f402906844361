// Package zendesk reads Zendesk's tickets and audits.
package zendesk

import (
	"cmp"
	"slices"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
)

// Is reports whether a JSON record is a ticket.
func Is(record jsontree.Value) bool { return record.Get("raw_subject").Exists() }

// IsAudit reports whether a JSON record is an audit: the changes of one update to a ticket.
func IsAudit(record jsontree.Value) bool {
	return record.Get("ticket_id").Exists() && record.Get("author_id").Exists() && record.Get("events").IsArray()
}

// Row flattens a ticket. An account export embeds its people and comments, and the API gives only ids.
func Row(record jsontree.Value) tracker.Row {
	row := tracker.Flatten(record)
	for _, name := range [...]string{"assignee", "group"} {
		row.Accounts = append(row.Accounts, tracker.Account{ID: tracker.Label(record.Get(name + ".id")), Name: tracker.Label(record.Get(name))})
	}
	for i, comment := range record.Get("comments").Array() {
		if i > 0 { // the first is the description
			row.Notes = append(row.Notes, note(comment, comment.Get("created_at").Text()))
		}
	}
	return row
}

// AuditRow flattens an audit. Only the one that created the ticket gives its text.
func AuditRow(audit jsontree.Value) tracker.Row {
	row := tracker.Row{Event: true}
	when := audit.Get("created_at").Text()
	row.Set("ticket_id", tracker.Label(audit.Get("ticket_id")))
	row.Set("timestamp", when)
	events := audit.Get("events").Array()
	filing := slices.ContainsFunc(events, func(event jsontree.Value) bool { return event.Get("type").Text() == "Create" })
	for _, event := range events {
		field, value, kind := event.Get("field_name").Text(), tracker.Label(event.Get("value")), event.Get("type").Text()
		change := tracker.Change{Kind: tracker.Person, At: dates.Lenient(when), From: tracker.Label(event.Get("previous_value")), To: value}
		switch {
		case kind == "Comment" && filing:
			row.Set("description", event.Get("body").Text())
		case kind == "Comment":
			row.Notes = append(row.Notes, note(event, when))
		case field == "assignee_id":
			row.Changes = append(row.Changes, change)
		case field == "group_id":
			change.Kind = tracker.Group
			row.Changes = append(row.Changes, change)
		case kind == "Create" || field == "status":
			row.Set(field, value)
		}
	}
	return row
}

func note(comment jsontree.Value, when string) tracker.Note {
	return tracker.Note{
		At:     dates.Lenient(when),
		Author: tracker.Label(comment.Get("author_id")),
		Text:   cmp.Or(comment.Get("body").Text(), comment.Get("plain_body").Text()),
	}
}
