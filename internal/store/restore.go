package store

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/gzip"
)

// ErrNotBackup says that a file is not a whole backup.
var ErrNotBackup = errors.New("not a whole firsthop backup")

var errDamaged = fmt.Errorf("%w: it is damaged or cut short", ErrNotBackup)

// Backup is one that is being read. Its documents have been, and its other rows are to come.
type Backup struct {
	backupHeader
	Documents Documents
	rows      *cbor.Decoder
	next      *backupRow // nil at the end
}

// ReadBackup reads the start of a backup from either kind of database.
func ReadBackup(file io.Reader) (*Backup, error) {
	unpacked, err := gzip.NewReader(file)
	if err != nil || unpacked.Comment != BackupMark {
		return nil, ErrNotBackup
	}
	mode, _ := cbor.DecOptions{IntDec: cbor.IntDecConvertSignedOrFail}.DecMode() // the options are valid
	b := &Backup{Documents: Documents{}, rows: mode.NewDecoder(unpacked)}
	if err := b.rows.Decode(&b.backupHeader); err != nil {
		return nil, ErrNotBackup
	} else if b.Version > Version {
		return nil, fmt.Errorf("the backup is of version %d, and this firsthop reads up to %d; upgrade firsthop", b.Version, Version)
	}
	for err = b.advance(); err == nil && b.next != nil && b.next.Table == "documents"; err = b.advance() {
		if len(b.next.Values) != 2 {
			return nil, errDamaged
		}
		b.Documents[fmt.Sprint(b.next.Values[0])] = fmt.Sprint(b.next.Values[1])
	}
	return b, err
}

func (b *Backup) advance() error {
	b.next = &backupRow{}
	if err := b.rows.Decode(b.next); errors.Is(err, io.EOF) {
		b.next = nil
	} else if err != nil || !slices.Contains(tables(), b.next.Table) {
		return errDamaged
	}
	return nil
}

// Restore replaces all of the desk with a backup.
// Actions that were pending are marked as failed, since they may have been made after the backup.
func (tx *Tx) Restore(b *Backup) error {
	for _, table := range append(tables(), "search") {
		if err := tx.exec(`DELETE FROM ` + table); err != nil {
			return err
		}
	}
	for name, body := range b.Documents {
		if err := tx.exec(`INSERT INTO documents VALUES ($1, $2)`, name, body); err != nil {
			return err
		}
	}
	for b.next != nil {
		var args arguments
		if err := tx.exec(`INSERT INTO `+b.next.Table+` VALUES (`+add(&args, b.next.Values...)+`)`, b.next.Values...); err != nil {
			return err
		}
		if err := b.advance(); err != nil {
			return err
		}
	}
	// Places never go back, so that no key or cursor made from one comes up twice.
	b.Head.Place = max(b.Head.Place, tx.Locked.Place)
	b.Head.Settings, b.Head.Activation = NewStamp(), NewStamp()
	tx.Locked = b.Head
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
