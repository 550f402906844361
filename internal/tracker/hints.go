package tracker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/tracker/dates"
	"github.com/firsthop/firsthop/internal/tracker/fold"
	"github.com/firsthop/firsthop/ticket"
)

// Hints are what the user knows better. The zero value guesses everything.
type Hints struct {
	// Columns maps a field to its header, or to "" for none.
	Columns map[string]string
	// Statuses maps a status column's values to their meanings.
	Statuses map[string]ticket.Status
	Dates    dates.Style
}

// Check finds the mistakes that show without a file.
func (h Hints) Check() error {
	for _, field := range slices.Sorted(maps.Keys(h.Columns)) {
		if !slices.Contains(roleNames[:], field) && (!strings.HasPrefix(field, fieldPrefix) || field == fieldPrefix) {
			return fmt.Errorf("--column: there is no field %q; choose from %s or fields.NAME", field, strings.Join(Fields(), ", "))
		}
	}
	for value, status := range h.Statuses {
		if !status.IsKnown() {
			return fmt.Errorf("--status: %q must be open, closed or cancelled, not %q", value, status)
		}
	}
	if o := h.Dates.Order; o != "" && o != dates.DayFirst && o != dates.MonthFirst && o != dates.YearFirst {
		return fmt.Errorf("--date-order must be dmy, mdy or ymd, not %q", o)
	}
	return nil
}

// chosenRank puts the user's choice before every guess.
const chosenRank = -1

// meanings is meaningsOf, unless the user has named the header.
func (h Hints) meanings(header string) meanings {
	chosen := meanings{}
	for field, name := range h.Columns {
		if name != "" && len(header) <= maxHeader && (name == header || fold.Key(name) != "" && fold.Key(name) == fold.Key(header)) {
			chosen[field] = chosenRank
		}
	}
	if len(chosen) == 0 {
		return meaningsOf(header)
	}
	for field, rank := range meaningsOf(header) {
		if strings.HasPrefix(field, toolPrefix) {
			chosen[field] = rank
		}
	}
	return chosen
}

// Status reads a status as the user explained it, or else by its words.
func (h Hints) Status(value string) ticket.Status { return cmp.Or(h.told(value), statusOf(value)) }

func (h Hints) told(value string) ticket.Status {
	for word, status := range h.Statuses {
		if fold.Key(word) == fold.Key(value) {
			return status
		}
	}
	return ""
}
