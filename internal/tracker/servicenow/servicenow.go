// Package servicenow reads the records of ServiceNow's Table API and of its JSON export.
package servicenow

import (
	"github.com/tidwall/gjson"

	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
)

// Is reports whether a JSON record is a row of a ServiceNow table.
func Is(record gjson.Result) bool {
	return record.Get("sys_id").Exists() || record.Get("number.display_value").Exists()
}

// Row flattens a record. Where a field has both forms, names are taken as displayed,
// and times as stored, which is in UTC and in one spelling.
func Row(record gjson.Result) tracker.Row {
	row := tracker.Flatten(record)
	record.ForEach(func(name, field gjson.Result) bool {
		if !field.IsObject() {
			return true
		}
		stored, shown := field.Get("value").Str, field.Get("display_value").Str
		switch {
		case len(stored) == len("2006-01-02 15:04:05") && !dates.Lenient(stored).IsZero():
			row.Set(name.Str, stored)
		case name.Str == "documentkey" || name.Str == "id":
			row.Set(name.Str, stored)
		case name.Str == "assigned_to" || name.Str == "assignment_group":
			row.Accounts = append(row.Accounts, tracker.Account{ID: stored, Name: shown})
		}
		return true
	})
	return row
}
