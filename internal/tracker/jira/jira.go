// Package jira reads the issues of Jira Cloud and Data Center, as their REST API gives them.
package jira

import (
	"cmp"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
)

// Is reports whether a JSON record is an issue.
func Is(record jsontree.Value) bool {
	return record.Get("key").Exists() && record.Get("fields").IsObject()
}

// Row flattens an issue, with its comments and its changelog if it has them.
// Text, type and priority are as they were filed, as far as the changelog tells.
func Row(issue jsontree.Value) tracker.Row {
	histories := issue.Get("changelog.histories")
	complete := histories.IsArray() && issue.Get("changelog.total").Int() <= int64(len(histories.Array()))
	return rowWith(issue, issue.Get("fields.comment.comments").Array(), histories.Array(), complete)
}

// rowWith sorts the histories, the oldest first.
func rowWith(issue jsontree.Value, comments, histories []jsontree.Value, complete bool) tracker.Row {
	fields := issue.Get("fields")
	row := tracker.Flatten(fields)
	row.Cells = slices.DeleteFunc(row.Cells, func(c tracker.Cell) bool { return strings.Contains(c.Name, ".") })
	row.Set("key", issue.Get("key").String())
	row.Set("project", fields.Get("project.key").Text())
	row.Set("statusCategory", fields.Get("status.statusCategory.key").Text())
	assignee := account(&row, fields.Get("assignee"))
	row.Set("assigneeId", assignee)
	for _, comment := range comments {
		row.Notes = append(row.Notes, tracker.Note{
			At:     dates.Lenient(comment.Get("created").String()),
			Author: account(&row, comment.Get("author")),
			Text:   tracker.Label(comment.Get("body")),
		})
	}
	readChangelog(&row, histories)
	if complete && len(row.Changes) == 0 { // assigned at filing, or never
		row.Changes = []tracker.Change{{Kind: tracker.Person, At: dates.Lenient(fields.Get("created").String()), To: assignee}}
	}
	return row
}

// account gives a user's id. Their name is the login on Data Center, and the display name on Cloud.
func account(row *tracker.Row, user jsontree.Value) string {
	id := userID(user)
	row.Accounts = append(row.Accounts, tracker.Account{ID: id, Name: tracker.Label(user)})
	return id
}

func userID(user jsontree.Value) string {
	if id := cmp.Or(user.Get("accountId").Text(), user.Get("key").Text()); id != "" {
		return id
	}
	return tracker.Label(user)
}

func readChangelog(row *tracker.Row, histories []jsontree.Value) {
	slices.SortStableFunc(histories, func(a, b jsontree.Value) int {
		order := dates.Lenient(a.Get("created").String()).Compare(dates.Lenient(b.Get("created").String()))
		return cmp.Or(order, cmp.Compare(a.Get("id").Int(), b.Get("id").Int()))
	})
	for _, history := range slices.Backward(histories) { // undoes the newest change first
		account(row, history.Get("author"))
		for _, item := range history.Get("items").Array() {
			switch field := changed(item); field {
			case "assignee":
				at := dates.Lenient(history.Get("created").String())
				row.Changes = append(row.Changes, tracker.Change{Kind: tracker.Person, At: at, From: party(row, item, "from"), To: party(row, item, "to")})
			case "summary", "description", "issuetype", "priority":
				row.Set(field, item.Get("fromString").Text())
			case "component", "components":
				row.Undo("components", item.Get("fromString").Text(), item.Get("toString").Text())
			}
		}
	}
	slices.Reverse(row.Changes)
}

// changed names the field that an item of a changelog is about.
func changed(item jsontree.Value) string {
	return strings.ToLower(cmp.Or(item.Get("fieldId").Text(), item.Get("field").Text()))
}

// party gives the id on one side of an assignment. An id that is itself a login needs no other name.
func party(row *tracker.Row, item jsontree.Value, side string) string {
	id, name := item.Get(side).Text(), item.Get(side+"String").Text()
	if strings.HasPrefix(id, "JIRAUSER") || strings.Contains(id, ":") || len(id) >= 24 && !strings.ContainsAny(id, ".@") {
		row.Accounts = append(row.Accounts, tracker.Account{ID: id, Name: name, Second: true})
	}
	return cmp.Or(id, name)
}
