package store

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/ticket"
)

// Record is a stored ticket.
type Record struct {
	dispatch.Case
	// Source names who filed it.
	Source string `json:"source,omitempty"`
	// Taught says that a model has learned from it live.
	Taught bool `json:"taught,omitempty"`
	// Number counts tickets as they arrive, and Place is that of the last change. Both are zero until it is stored.
	Number int64 `json:"-"`
	Place  int64 `json:"-"`
}

// Row is a record in the form that is stored. Making it takes time, which need not be spent under the lock.
type Row struct {
	record      *Record
	body, terms string
	outcome     *Outcome
}

// NewRow encodes a record, with its outcome if it is resolved.
func NewRow(record *Record, outcome *Outcome) (Row, error) {
	body, err := json.Marshal(record)
	return Row{record, string(body), terms(record), outcome}, err
}

// Save stores a row at a new place, and returns its record's number.
// It gives [ErrStale] if the ticket has been filed or changed since the record was read.
func (tx *Tx) Save(row Row) (number int64, err error) {
	r, ended := row.record, time.Time{}
	if r.Status != ticket.Open {
		ended = cmp.Or(r.ResolvedAt(), time.Now())
	}
	number = cmp.Or(r.Number, tx.Locked.Tickets+1)
	args := []any{number, r.ID, tx.NextPlace(), string(r.Status), string(r.Stage), dispatch.Key(r.Expert), micros(r.Due()), micros(ended), row.body, dispatch.Key(r.Concerns())}
	var saved int64
	if r.Number == 0 {
		tx.Locked.Tickets++
		saved, err = tx.count(`INSERT INTO tickets (number, id, place, status, stage, expert, due, ended, body, concerns)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT (id) DO NOTHING`, args...)
	} else {
		saved, err = tx.count(`UPDATE tickets SET (place, status, stage, expert, due, ended, body, concerns) = ($3, $4, $5, $6, $7, $8, $9, $10)
			WHERE number = $1 AND id = $2 AND place = $11`, append(args, r.Place)...)
	}
	if err != nil {
		return 0, err
	} else if saved == 0 {
		return 0, ErrStale
	}
	if err := tx.exec(tx.store.index, number, row.terms); err != nil {
		return 0, err
	}
	if row.outcome != nil {
		return number, tx.setOutcome(number, row.outcome)
	} else if r.Number != 0 {
		return number, tx.exec(`DELETE FROM outcomes WHERE ticket = $1`, number)
	}
	return number, nil
}

func (r Reader) records(rest string, args ...any) ([]Record, error) {
	place := func(record *Record, number, place int64) { record.Number, record.Place = number, place }
	return decoded(r, place, `SELECT number, place, body FROM tickets `+rest, args...)
}

// Ticket reads one ticket.
func (r Reader) Ticket(id string) (*Record, error) { return only(r.records(`WHERE id = $1`, id)) }

// Tickets reads those of the tickets that exist, by id.
func (r Reader) Tickets(ids []string) (map[string]*Record, error) {
	found := map[string]*Record{}
	if len(ids) == 0 {
		return found, nil
	}
	var args arguments
	where := `WHERE id IN (` + add(&args, ids...) + `)`
	records, err := r.records(where, args...)
	for i := range records {
		found[records[i].ID] = &records[i]
	}
	return found, err
}

// Scan calls f with every ticket, a page at a time, the oldest first.
func (r Reader) Scan(f func([]Record) error) error {
	for after := int64(0); ; {
		page, err := r.records(`WHERE number > $1 ORDER BY number LIMIT 500`, after)
		if err != nil || len(page) == 0 {
			return err
		}
		after = page[len(page)-1].Number
		if err := f(page); err != nil {
			return err
		}
	}
}

// Due lists tickets whose time-out or escalation has come, apart from those that concern some experts.
func (r Reader) Due(now time.Time, except []string, limit int) ([]Record, error) {
	var args arguments
	where := `WHERE due <= ` + add(&args, micros(now))
	if len(except) > 0 {
		where += ` AND concerns NOT IN (` + add(&args, keys(except)...) + `)`
	}
	where += ` ORDER BY due LIMIT ` + add(&args, limit)
	return r.records(where, args...)
}

// OpenCount counts an expert's open tickets, up to a limit.
func (r Reader) OpenCount(spellings []string, limit int) (int, error) {
	return r.countOf(`tickets WHERE status = 'open' AND expert`, spellings, limit)
}

func (r Reader) countOf(column string, spellings []string, limit int) (count int, err error) {
	var args arguments
	query := `SELECT count(*) FROM (SELECT 1 FROM ` + column + ` IN (` + add(&args, keys(spellings)...) + `) LIMIT ` + add(&args, limit) + `) AS found`
	err = r.row(query, args, &count)
	return count, err
}

// Loads counts the open tickets of each expert who has any, by [dispatch.Key].
func (r Reader) Loads() (map[string]int, error) {
	return r.tally(`SELECT expert, count(*) FROM tickets WHERE status = 'open' GROUP BY expert`)
}

// Stages counts the open tickets at each stage.
func (r Reader) Stages() (map[string]int, error) {
	return r.tally(`SELECT stage, count(*) FROM tickets WHERE stage IN ('waiting', 'assigned', 'accepted', 'fallback', 'escalated') GROUP BY stage`)
}

func (r Reader) tally(query string) (map[string]int, error) {
	counts := map[string]int{}
	var name string
	var count int
	err := r.each(query, nil, []any{&name, &count}, func() error { counts[name] = count; return nil })
	return counts, err
}

// Expire deletes some of the tickets that ended before a moment, with all that belongs to them,
// and the audit log up to then. It returns the number of tickets.
func (tx *Tx) Expire(before time.Time) (int, error) {
	var numbers []int64
	var number int64
	err := tx.each(`SELECT number FROM tickets WHERE ended < $1 LIMIT 200`, []any{micros(before)}, []any{&number},
		func() error { numbers = append(numbers, number); return nil })
	if err != nil {
		return 0, err
	}
	if len(numbers) == 0 {
		return 0, tx.exec(`DELETE FROM events WHERE ticket = 0 AND logged < $1`, micros(before))
	}
	var args arguments
	marks := add(&args, numbers...)
	for _, rows := range []string{
		"tickets WHERE number", "search WHERE rowid", "events WHERE ticket", "lessons WHERE ticket", "outcomes WHERE ticket", "actions WHERE ticket",
	} {
		if err := tx.exec(`DELETE FROM `+rows+` IN (`+marks+`)`, args...); err != nil {
			return 0, err
		}
	}
	return len(numbers), nil
}

func keys(names []string) []string {
	folded := make([]string, len(names))
	for i, name := range names {
		folded[i] = dispatch.Key(name)
	}
	return folded
}
