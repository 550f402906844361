// Package github reads issues and their events, as the REST API and the gh command give them.
package github

import (
	"cmp"
	"slices"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
	"github.com/firsthop/firsthop/ticket"
)

// Is reports whether a JSON record is an issue.
func Is(record jsontree.Value) bool {
	return record.Get("number").Exists() && (record.Get("assignees").IsArray() || record.Get("node_id").Exists())
}

// IsEvent reports whether a JSON record is one of an issue's events.
func IsEvent(record jsontree.Value) bool {
	return record.Get("event").IsText() && record.Get("actor").Exists()
}

// Row flattens an issue. A "comments" list gives its notes, and an "events" list its route.
func Row(issue jsontree.Value) tracker.Row {
	return rowWith(issue, issue.Get("comments").Array(), issue.Get("events").Array())
}

func rowWith(issue jsontree.Value, comments, events []jsontree.Value) tracker.Row {
	row := tracker.Flatten(issue)
	if issue.Get("pull_request").IsObject() {
		row.Skip = "a pull request"
	}
	row.Cells = slices.DeleteFunc(row.Cells, func(c tracker.Cell) bool { return c.Name == "assignee" || c.Name == "closed_by" })
	row.Set("assignees", cmp.Or(tracker.Label(issue.Get("assignees")), tracker.Label(issue.Get("assignee"))))
	for _, comment := range comments {
		row.Notes = append(row.Notes, tracker.Note{
			At:     dates.Lenient(cmp.Or(comment.Get("createdAt").Text(), comment.Get("created_at").Text())),
			Author: cmp.Or(comment.Get("author.login").Text(), comment.Get("user.login").Text()),
			Text:   comment.Get("body").Text(),
		})
	}
	for _, event := range slices.Backward(events) {
		if event.Get("event").Text() == "renamed" {
			row.Set("title", event.Get("rename.from").Text())
		}
		row.Changes = append(row.Changes, assignment(event)...)
	}
	slices.Reverse(row.Changes)
	for i, helper := range issue.Get("assignees").Array() { // all but the first share the work, and are no bounce
		row.Changes = slices.DeleteFunc(row.Changes, func(c tracker.Change) bool { return i > 0 && c.To == helper.Get("login").Text() })
	}
	return row
}

// EventRow flattens an event. One from a single issue's list does not say which issue it is of.
func EventRow(event jsontree.Value) tracker.Row {
	row := tracker.Row{Event: true, Changes: assignment(event)}
	row.Set("number", tracker.Label(event.Get("issue.number")))
	row.Set("timestamp", event.Get("created_at").Text())
	switch event.Get("event").Text() {
	case "closed":
		row.Set("state", string(ticket.Closed))
		row.Set("state_reason", event.Get("state_reason").Text())
	case "reopened":
		row.Set("state", string(ticket.Open))
	case "renamed":
		row.Set("title", event.Get("rename.from").Text())
	}
	return row
}

// assignment reads "assignee", as "actor" may be either side.
func assignment(event jsontree.Value) []tracker.Change {
	if event.Get("event").Text() != "assigned" {
		return nil
	}
	return []tracker.Change{{Kind: tracker.Person, At: dates.Lenient(event.Get("created_at").Text()), To: event.Get("assignee.login").Text()}}
}
