package export

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"slices"

	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/ticket"
)

// table is the rows of one file or sheet. It is read twice: once to survey it, and once to map it.
type table struct {
	file File
	unit string // what a place counts: "line", "row" or "record"
	rows iter.Seq2[[]row, error]
	// native is set for firsthop's own format.
	native bool
	// spooled is set where the rows keep themselves between the passes.
	spooled bool

	survey *tracker.Survey
	layout *tracker.Layout
	// ids has a hash of each row's id.
	ids []uint64
	// events is set for a history, and log for a table with a snapshot of a ticket in each row.
	events, log bool
}

type row struct {
	place int
	cells []string
	skip  string // why it is no ticket
	short bool   // it has fewer cells than the header
	json  *tracker.Row
	// ticket is set instead of the cells in firsthop's own format.
	ticket *ticket.Ticket
}

// size is about the bytes that the row holds.
func (r *row) size() int {
	size := 100 + 16*len(r.cells)
	for _, cell := range r.cells {
		size += len(cell)
	}
	if r.ticket != nil {
		size += 500 + 2*len(r.ticket.Description)
	}
	return size
}

func (r *reader) newTable(file File, unit string, hints tracker.Hints) *table {
	return &table{file: file, unit: unit, survey: tracker.NewSurvey(hints, r.people)}
}

func (t *table) at(place int, err error) error { return fmt.Errorf("%s %d: %w", t.unit, place, err) }

// TableError is a table whose columns could not be read. It lists them, so that the user can correct [Options].
type TableError struct {
	File File
	Err  error
}

func (e *TableError) Error() string {
	if !errors.Is(e.Err, tracker.ErrNoTickets) {
		return e.Err.Error()
	}
	var headers []string
	for _, column := range e.File.Columns[:min(len(e.File.Columns), 20)] {
		headers = append(headers, column.Header)
	}
	return fmt.Sprintf(`%v among %.40q: name them, as in --column "title=HEADER" --column "assignee=HEADER"`, e.Err, headers)
}

func (e *TableError) Unwrap() error { return e.Err }

// look makes the first pass. While the rows fit in the memory to spare, it keeps them for the second.
func (r *reader) look(t *table) error {
	var kept [][]row
	var snapshots []uint64
	spare, place := r.spare, 0
	if t.spooled {
		spare = -1
	}
	where := func() string { return fmt.Sprintf("%s %d", t.unit, place) }
	for batch, err := range t.rows {
		if err = cmp.Or(err, r.count(t, batch)); err != nil {
			return err
		}
		for i := range batch {
			row := &batch[i]
			if spare -= row.size(); row.skip != "" {
				continue
			}
			place = row.place
			if id := t.see(row, where); id != "" {
				hash := maphash.String(r.seed, id)
				t.ids, snapshots = append(t.ids, hash), append(snapshots, hash+3*maphash.String(r.seed, t.survey.Updated(row.cells)))
			}
		}
		if kept = append(kept, batch); spare < 0 {
			kept = nil
		}
	}
	if spare >= 0 {
		r.spare = spare
		t.rows = func(yield func([]row, error) bool) {
			for _, batch := range kept {
				if !yield(batch, nil) {
					return
				}
			}
		}
	}
	return t.conclude(distinct(snapshots), distinct(slices.Clone(t.ids)))
}

func (t *table) see(r *row, where func() string) (id string) {
	if t.native {
		return r.ticket.ID
	}
	var accounts []tracker.Account
	if r.json != nil {
		accounts, t.events = r.json.Accounts, t.events || r.json.Event
	}
	t.survey.See(r.cells, accounts, where)
	return t.survey.ID(r.cells)
}

// count enters a batch in the file's account.
func (r *reader) count(t *table, batch []row) error {
	for i := range batch {
		if row := &batch[i]; row.skip != "" {
			t.file.skip(row.skip, t.unit, row.place)
		} else if t.file.Rows++; row.short {
			t.file.ShortRows++
		}
	}
	if r.rows += len(batch); r.rows > maxRows {
		return errTooMany
	}
	return nil
}

func distinct(hashes []uint64) int {
	slices.Sort(hashes)
	return len(slices.Compact(hashes))
}

// conclude settles the layout. Ids that come again and again with new times make a log.
func (t *table) conclude(snapshots, ids int) (err error) {
	if t.native || t.file.Rows == 0 && t.file.HeaderRow == 0 {
		return nil
	}
	t.file.Columns = t.survey.Columns()
	if t.layout, err = t.survey.Layout(); err != nil {
		return &TableError{t.file, err}
	}
	t.events = t.events || t.layout.Changes
	t.log = !t.events && snapshots > ids && (2*snapshots >= 3*ids || !t.layout.Reads("created"))
	t.file.Tool, t.file.Columns, t.file.Statuses = t.layout.Tool, t.layout.Columns, t.layout.Statuses
	t.file.DateOrder, t.file.History = string(t.layout.Order), t.events || t.log
	return nil
}
