package store

import (
	"context"
	"errors"
	"io"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/gzip"
)

// BackupMark is the comment in a backup's gzip header.
const BackupMark = "firsthop backup"

// tables lists those that a backup holds, the documents first. The search index is made again from the tickets.
func tables() []string {
	return []string{"documents", "tickets", "events", "lessons", "outcomes", "models", "chunks", "actions"}
}

// backupHeader begins a backup. A backupRow follows for every row.
type backupHeader struct {
	Version int
	Head    Head
	// Folder is where the desk was, if in SQLite.
	Folder string
}

type backupRow struct {
	_      struct{} `cbor:",toarray"`
	Table  string
	Values []any
}

// Backup writes the desk as it is at one moment, while others go on writing to it.
func (s *Store) Backup(ctx context.Context, w io.Writer) error {
	packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // fails only for an unknown level
	packed.Comment = BackupMark
	out := cbor.NewEncoder(packed)
	err := s.View(ctx, func(r Reader) error {
		head, err := r.Head()
		if err == nil {
			err = out.Encode(backupHeader{Version, head, s.folder})
		}
		for _, table := range tables() {
			if err == nil {
				err = r.dump(table, out)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return packed.Close()
}

func (r Reader) dump(table string, out *cbor.Encoder) error {
	rows, err := r.db.QueryContext(r.ctx, `SELECT * FROM `+table+` LIMIT 0`)
	if err != nil {
		return unavailable(err)
	}
	columns, err := rows.Columns()
	if err := errors.Join(err, rows.Err(), rows.Close()); err != nil {
		return unavailable(err)
	}
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	return r.each(`SELECT * FROM `+table, nil, targets, func() error { return out.Encode(backupRow{Table: table, Values: values}) })
}
