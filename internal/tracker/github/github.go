// Package github reads issues and their events, as the REST API and the gh command give them.
package github

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
	"github.com/firsthop/firsthop/ticket"
)

// Is reports whether a JSON record is an issue.
func Is(record gjson.Result) bool {
	return record.Get("number").Exists() && (record.Get("assignees").IsArray() || record.Get("node_id").Exists())
}

// IsEvent reports whether a JSON record is one of an issue's events.
func IsEvent(record gjson.Result) bool {
	return record.Get("event").Type == gjson.String && record.Get("actor").Exists()
}

// Row flattens an issue. A "comments" list gives its notes, and an "events" list its route.
func Row(issue gjson.Result) tracker.Row {
	return rowWith(issue, issue.Get("comments").Array(), issue.Get("events").Array())
}

func rowWith(issue gjson.Result, comments, events []gjson.Result) tracker.Row {
	row := tracker.Flatten(issue)
	if issue.Get("pull_request").IsObject() {
		row.Skip = "a pull request"
	}
	row.Cells = slices.DeleteFunc(row.Cells, func(c tracker.Cell) bool { return c.Name == "assignee" || c.Name == "closed_by" })
	row.Set("assignees", cmp.Or(tracker.Label(issue.Get("assignees")), tracker.Label(issue.Get("assignee"))))
	for _, comment := range comments {
		row.Notes = append(row.Notes, tracker.Note{
			At:     dates.Lenient(cmp.Or(comment.Get("createdAt").Str, comment.Get("created_at").Str)),
			Author: cmp.Or(comment.Get("author.login").Str, comment.Get("user.login").Str),
			Text:   comment.Get("body").Str,
		})
	}
	for _, event := range slices.Backward(events) {
		if event.Get("event").Str == "renamed" {
			row.Set("title", event.Get("rename.from").Str)
		}
		row.Changes = append(row.Changes, assignment(event)...)
	}
	slices.Reverse(row.Changes)
	for i, helper := range issue.Get("assignees.#.login").Array() { // all but the first share the work, and are no bounce
		row.Changes = slices.DeleteFunc(row.Changes, func(c tracker.Change) bool { return i > 0 && c.To == helper.Str })
	}
	return row
}

// EventRow flattens an event. One from a single issue's list does not say which issue it is of.
func EventRow(event gjson.Result) tracker.Row {
	row := tracker.Row{Trail: tracker.Trail{Event: true, Changes: assignment(event)}}
	row.Set("number", tracker.Label(event.Get("issue.number")))
	row.Set("timestamp", event.Get("created_at").Str)
	switch event.Get("event").Str {
	case "closed":
		row.Set("state", string(ticket.Closed))
		row.Set("state_reason", event.Get("state_reason").Str)
	case "reopened":
		row.Set("state", string(ticket.Open))
	case "renamed":
		row.Set("title", event.Get("rename.from").Str)
	}
	return row
}

// assignment reads "assignee", as "actor" may be either side.
func assignment(event gjson.Result) []tracker.Change {
	if event.Get("event").Str != "assigned" {
		return nil
	}
	return []tracker.Change{{Kind: tracker.Person, At: dates.Lenient(event.Get("created_at").Str), To: event.Get("assignee.login").Str}}
}
