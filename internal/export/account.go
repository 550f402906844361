package export

import (
	"fmt"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/tracker"
)

// Account says what was understood of a set of files.
type Account struct {
	Files []File `json:"files"`
	// OtherSheets were passed over, as they hold no tickets.
	OtherSheets []string `json:"other_sheets,omitempty"`
	// Expert is who is routed to. It is empty for firsthop's own format, which does not tell.
	Expert tracker.Kind `json:"expert,omitempty"`

	Tickets int `json:"tickets"`
	// Each ticket is one of these. Unowned ones are closed, but name no expert.
	Resolved  int `json:"resolved"`
	Open      int `json:"open"`
	Cancelled int `json:"cancelled"`
	Unowned   int `json:"unowned"`
	// Merged counts the rows that were a further state or step of some ticket.
	Merged int `json:"merged_rows"`
	// SharedIDs counts the tickets whose id an earlier, different ticket has.
	SharedIDs int `json:"shared_ids"`

	// People and Groups count who holds the tickets now, whichever is routed to.
	People Holders `json:"people"`
	Groups Holders `json:"groups"`
	// Experts lists the resolvers, the busiest first.
	Experts []Expert `json:"experts"`
	// Bounced counts the resolved tickets that had more than one expert, and Routed the tickets with a dated hop.
	Bounced int `json:"bounced"`
	Routed  int `json:"with_history"`

	First time.Time `json:"first,omitzero"`
	Last  time.Time `json:"last,omitzero"`
	// Dated, Titled and Described count the tickets with that field, and Timed those resolved at a known time.
	Dated     int `json:"with_date"`
	Titled    int `json:"with_title"`
	Described int `json:"with_description"`
	Timed     int `json:"with_resolution_date"`

	Advice []Advice `json:"advice"`
}

// File is the account of one file or sheet.
type File struct {
	Name      string `json:"name"`
	Sheet     string `json:"sheet,omitempty"`
	Format    string `json:"format"`
	Tool      string `json:"tool,omitempty"`
	Encoding  string `json:"encoding,omitempty"`
	Separator string `json:"separator,omitempty"`
	HeaderRow int    `json:"header_row,omitempty"`
	DateOrder string `json:"date_order,omitempty"`
	// History is set where a row is an event, and not a ticket.
	History bool `json:"history,omitempty"`
	// Rows were read, and are not among the skipped. ShortRows of them had fewer cells than the header.
	Rows      int                   `json:"rows"`
	ShortRows int                   `json:"short_rows,omitempty"`
	Skipped   []Skip                `json:"skipped,omitempty"`
	Columns   []Column              `json:"columns,omitempty"`
	Statuses  []tracker.StatusValue `json:"statuses,omitempty"`
}

// Column says what one column was read as.
type Column = tracker.Column

// Skip counts the rows that were left out for one reason.
type Skip struct {
	Reason string `json:"reason"`
	Rows   int    `json:"rows"`
	// First is where the first of them stands, such as "line 102".
	First string `json:"first"`
}

// Holders counts the tickets that someone holds, and how many different holders there are.
type Holders struct {
	Tickets  int `json:"tickets"`
	Distinct int `json:"distinct"`
}

// Expert is a resolver.
type Expert struct {
	Name     string `json:"name"`
	Resolved int    `json:"resolved"`
}

func (f File) String() string {
	if f.Sheet != "" {
		return fmt.Sprintf("%s, sheet %q", f.Name, f.Sheet)
	}
	return f.Name
}

// IsEmpty reports whether the rows held nothing at all.
func (s Skip) IsEmpty() bool { return s.Reason == skipEmpty }

func (f *File) skip(reason, unit string, place int) {
	if i := slices.IndexFunc(f.Skipped, func(s Skip) bool { return s.Reason == reason }); i >= 0 {
		f.Skipped[i].Rows++
	} else {
		f.Skipped = append(f.Skipped, Skip{reason, 1, fmt.Sprintf("%s %d", unit, place)})
	}
}
