package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// importBatch tickets share a transaction.
const importBatch = 500

// Imported counts what an import did.
type Imported struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
}

// Import stores a history. It decides nothing, starts no clock and makes no outside action, and a
// model learns it only when it is next trained. Importing again, also after an interruption, adds
// only what is new. Nothing is stored if any ticket is invalid.
func (d *Desk) Import(ctx context.Context, who Caller, history []ticket.Ticket, progress learn.Progress) (Imported, error) {
	var counts Imported
	if err := who.Check(ToAdminister); err != nil {
		return counts, err
	}
	history = slices.Clone(history)
	export.Identify(history)
	history = ticket.Sorted(history)
	if err := checkHistory(history); err != nil {
		return counts, err
	}
	source := dispatch.NewExport(history, now())
	for batch := range slices.Chunk(history, importBatch) {
		reports := make([]dispatch.Report, len(batch))
		for i := range batch {
			reports[i] = dispatch.Report{Ticket: batch[i], Export: source}
		}
		if err := d.retry(ctx, func(s *settings) error { return d.importBatch(ctx, who, s, reports, &counts) }); err != nil {
			return counts, err
		}
		progress.Report("storing", counts.Added+counts.Updated+counts.Unchanged, len(history))
	}
	return counts, d.Audit(ctx, who, "history imported", fmt.Sprintf("%d added, %d updated", counts.Added, counts.Updated))
}

func checkHistory(history []ticket.Ticket) error {
	seen := make(map[string]bool, len(history))
	for i := range history {
		t := &history[i]
		if err := checkTicket(t); err != nil {
			return err
		} else if seen[t.ID] {
			return invalid("two tickets have the id %q", t.ID)
		}
		seen[t.ID] = true
	}
	return nil
}

func (d *Desk) importBatch(ctx context.Context, who Caller, s *settings, batch []dispatch.Report, total *Imported) error {
	ids := make([]string, len(batch))
	for i := range batch {
		ids[i] = batch[i].Ticket.ID
	}
	known, err := d.store.Read(ctx).Tickets(ids)
	if err != nil {
		return err
	}
	counts, rows := *total, make([]store.Row, 0, len(batch))
	for i, report := range batch {
		record, count := known[ids[i]], &counts.Updated
		if record == nil {
			record, count = &store.Record{Case: dispatch.NewCase(ids[i]), Source: who.Name}, &counts.Added
		}
		if _, _, err := s.mergeInto(record, report); errors.Is(err, dispatch.ErrAlready) {
			counts.Unchanged++
			continue
		}
		row, err := s.newRow(record)
		if err != nil {
			return err
		}
		rows = append(rows, row)
		*count++
	}
	err = d.store.Write(ctx, func(tx *store.Tx) error {
		err := s.current(tx)
		for i := 0; i < len(rows) && err == nil; i++ {
			_, err = tx.Save(rows[i])
		}
		return err
	})
	if err == nil {
		*total = counts
	}
	return err
}
