// Package bugzilla reads the bugs of Bugzilla's REST API.
package bugzilla

import (
	"cmp"
	"slices"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
)

// Is reports whether a JSON record is a bug.
func Is(record jsontree.Value) bool {
	return record.Get("creation_time").Exists() && record.Get("summary").Exists()
}

// Row flattens a bug, with its "comments" and "history" if they were merged in.
// Its product, component and the like are as they were filed.
func Row(bug jsontree.Value) tracker.Row {
	row := tracker.Flatten(bug)
	for i, comment := range bug.Get("comments").Array() {
		if i == 0 {
			row.Set("description", comment.Get("text").Text())
			continue
		}
		row.Notes = append(row.Notes, tracker.Note{
			At:     dates.Lenient(comment.Get("creation_time").Text()),
			Author: cmp.Or(comment.Get("creator").Text(), comment.Get("author").Text()),
			Text:   comment.Get("text").Text(),
		})
	}
	resolved := bug.Get("cf_last_resolved").Text()
	for _, update := range slices.Backward(bug.Get("history").Array()) {
		when := update.Get("when").Text()
		for _, change := range update.Get("changes").Array() {
			removed, added := change.Get("removed").Text(), change.Get("added").Text()
			switch field := change.Get("field_name").Text(); field {
			case "assigned_to":
				row.Changes = append(row.Changes, tracker.Change{Kind: tracker.Person, At: dates.Lenient(when), From: removed, To: added})
			case "resolution":
				resolved = cmp.Or(resolved, when)
			case "summary", "product", "component", "type", "priority", "severity", "op_sys", "platform", "version":
				row.Set(field, removed)
			}
		}
	}
	if resolved != "" {
		row.Set("cf_last_resolved", resolved)
	}
	return row
}
