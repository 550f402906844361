package store

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// BackupMark is the comment in a backup's gzip header.
const BackupMark = "firsthop backup"

// ErrNotBackup says that a file is not a whole backup.
var ErrNotBackup = errors.New("not a whole firsthop backup")

// tables lists those that a backup holds. The search index is made again from the tickets.
func tables() []string {
	return []string{"documents", "tickets", "events", "lessons", "outcomes", "models", "chunks", "actions"}
}

// backupHeader begins a backup. A backupRow follows for every row.
type backupHeader struct {
	Version int
	Head    Head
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
			err = out.Encode(backupHeader{Version, head})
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

// Restore replaces all of the desk with a backup from either kind of database.
// Actions that were pending are marked as failed, since they may have been made after the backup.
func (tx *Tx) Restore(backup io.Reader) error {
	unpacked, err := gzip.NewReader(backup)
	if err != nil || unpacked.Comment != BackupMark {
		return ErrNotBackup
	}
	mode, _ := cbor.DecOptions{IntDec: cbor.IntDecConvertSignedOrFail}.DecMode() // the options are valid
	in := mode.NewDecoder(unpacked)
	var header backupHeader
	if err := in.Decode(&header); err != nil {
		return ErrNotBackup
	} else if header.Version > Version {
		return fmt.Errorf("the backup is of version %d, and this firsthop reads up to %d; upgrade firsthop", header.Version, Version)
	}
	for _, table := range append(tables(), "search") {
		if err := tx.exec(`DELETE FROM ` + table); err != nil {
			return err
		}
	}
	for {
		var row backupRow
		if err := in.Decode(&row); errors.Is(err, io.EOF) {
			break
		} else if err != nil || !slices.Contains(tables(), row.Table) {
			return fmt.Errorf("%w: it is damaged or cut short", ErrNotBackup)
		}
		var args arguments
		if err := tx.exec(`INSERT INTO `+row.Table+` VALUES (`+add(&args, row.Values...)+`)`, row.Values...); err != nil {
			return err
		}
	}
	// Places never go back, so that no key or cursor made from one comes up twice.
	header.Head.Place = max(header.Head.Place, tx.Locked.Place)
	header.Head.Settings, header.Head.Activation = NewStamp(), NewStamp()
	tx.Locked = header.Head
	return errors.Join(tx.reindex(), tx.failPending())
}

func (tx *Tx) reindex() error {
	return tx.Scan(func(page []Record) error {
		for i := range page {
			if err := tx.exec(tx.store.index, page[i].Number, terms(&page[i])); err != nil {
				return err
			}
		}
		return nil
	})
}

func (tx *Tx) failPending() error {
	pending, err := tx.actions(`WHERE state = $1`, string(Pending))
	for i := 0; i < len(pending) && err == nil; i++ {
		pending[i].State, pending[i].Error = Failed, "the desk was restored from a backup"
		err = tx.SetAction(&pending[i])
	}
	return err
}
