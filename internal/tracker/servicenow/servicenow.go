// Package servicenow reads the records of ServiceNow's Table API and of its JSON export.
package servicenow

import (
	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
)

// Is reports whether a JSON record is a row of a ServiceNow table.
func Is(record jsontree.Value) bool {
	return record.Get("sys_id").Exists() || record.Get("number.display_value").Exists()
}

// Row flattens a record. Where a field has both forms, names are taken as displayed,
// and times as stored, which is in UTC and in one spelling.
func Row(record jsontree.Value) tracker.Row {
	row := tracker.Flatten(record)
	for name, field := range record.All() {
		if !field.IsObject() {
			continue
		}
		stored, shown := field.Get("value").Text(), field.Get("display_value").Text()
		switch {
		case len(stored) == len("2006-01-02 15:04:05") && !dates.Lenient(stored).IsZero():
			row.Set(name, stored)
		case name == "documentkey" || name == "id":
			row.Set(name, stored)
		case name == "assigned_to" || name == "assignment_group":
			row.Accounts = append(row.Accounts, tracker.Account{ID: stored, Name: shown})
		}
	}
	return row
}
