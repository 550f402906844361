// Package tracker turns a help desk's records into tickets, whether they come from a file or an API.
//
// Every record is first a row of named cells. A [Survey] of the rows settles a [Layout], which reads
// each row as a [Record], which becomes a ticket. The folders below flatten each service's JSON to a
// [Row], and [Mapping.Issue] takes one row the whole way.
package tracker

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker/markup"
)

// Kind says who is routed to.
type Kind string

// The kinds of expert.
const (
	Person Kind = "person"
	Group  Kind = "group"
)

// Row is one JSON record, flattened.
type Row struct {
	Cells []Cell
	Trail
	// Accounts names the ids that the trail uses.
	Accounts []Account
	// Skip says why the record is no ticket, if it is none.
	Skip string
}

// Cell is one named value.
type Cell struct{ Name, Value string }

// Account is a person's id with their name.
type Account struct {
	ID, Name string
	// Second marks a name that serves only until a better one is met.
	Second bool
}

// Trail is what happened to a ticket after filing.
type Trail struct {
	Changes []Change
	Notes   []Note
	// Event marks a record that tells of one step, and not of a whole ticket.
	Event bool
}

// Change is one assignment. An empty name means nobody.
type Change struct {
	Kind     Kind
	At       time.Time
	From, To string
}

// Note is a comment or a work note. Its time and author may be unknown.
type Note struct {
	At           time.Time
	Author, Text string
}

// Flatten gives a cell for each value of a JSON object. A nested object stands for its name or,
// if it has none, gives cells such as "via.channel". A list's items are joined by line breaks.
func Flatten(object jsontree.Value) Row {
	row := Row{Cells: make([]Cell, 0, 24)}
	row.flatten("", object)
	return row
}

func (r *Row) flatten(prefix string, object jsontree.Value) {
	for key, value := range object.All() {
		if text := Label(value); text != "" || !value.IsObject() && !value.IsNull() {
			r.Cells = append(r.Cells, Cell{prefix + key, text})
		} else if value.IsObject() && prefix == "" {
			r.flatten(key+".", value)
		}
	}
}

// Label is the text that stands for a JSON value.
func Label(value jsontree.Value) string {
	switch {
	case value.IsNumber() && strings.HasSuffix(value.Raw(), ".0"):
		return strings.TrimSuffix(value.Raw(), ".0")
	case value.IsArray():
		var labels []string
		for _, item := range value.Array() {
			if label := Label(item); label != "" {
				labels = append(labels, label)
			}
		}
		return strings.Join(labels, "\n")
	case !value.IsObject():
		return value.String()
	case markup.IsADF(value):
		return markup.ADF(value)
	}
	for _, key := range [...]string{"display_value", "login", "username", "name", "displayName", "email", "value", "expert"} {
		if name := value.Get(key).String(); name != "" {
			return name
		}
	}
	if strings.HasSuffix(value.Get("type").Text(), "_reference") { // PagerDuty
		return value.Get("summary").Text()
	}
	return ""
}

// Set gives a cell its value, and adds the cell if the row lacks it.
func (r *Row) Set(name, value string) {
	for i := range r.Cells {
		if r.Cells[i].Name == name {
			r.Cells[i].Value = value
			return
		}
	}
	r.Cells = append(r.Cells, Cell{name, value})
}

// Undo takes back one change to a cell that lists several values.
func (r *Row) Undo(name, removed, added string) {
	var values []string
	if i := slices.IndexFunc(r.Cells, func(c Cell) bool { return c.Name == name }); i >= 0 {
		values = strings.Split(r.Cells[i].Value, "\n")
	}
	values = slices.DeleteFunc(append(values, removed), func(value string) bool { return value == added || value == "" })
	r.Set(name, strings.Join(values, "\n"))
}

// record reads a single row by the rules that read a file of such rows.
func (r *Row) record(hints Hints) (Record, error) {
	if r.Skip != "" {
		return Record{}, fmt.Errorf("the record is %s", r.Skip)
	}
	survey := NewSurvey(hints, NewDirectory())
	cells := make([]string, len(r.Cells))
	for i, cell := range r.Cells {
		survey.Add(cell.Name)
		cells[i] = cell.Value
	}
	survey.See(cells, r.Accounts, func() string { return "the record" })
	layout, err := survey.Layout()
	if err != nil {
		return Record{}, err
	}
	return layout.Record(cells, r.Trail), nil
}
