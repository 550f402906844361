package desk

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Backup writes all of the desk as it is at one moment. The service can go on meanwhile.
func (d *Desk) Backup(ctx context.Context, who Caller, w io.Writer) error {
	if err := who.Check(ToAdminister); err != nil {
		return err
	}
	return d.store.Backup(ctx, w)
}

// ErrUnvouched refuses a backup when nothing tells who has been forgotten since it was made.
var ErrUnvouched = errors.New("the backup's own desk is not at hand to tell who has been forgotten, and which tokens revoked, since it was made")

// Restoring says how a backup is restored.
type Restoring struct {
	// Replace lets it take the place of a desk that has tickets.
	Replace bool
	// Newer is a later state of the backup's desk. The desk that is replaced and the folder that the
	// backup came from are looked at anyway. If none is that desk, only AsIs lets the restore go on.
	Newer store.Documents
	AsIs  bool
}

// Restore replaces the desk with a backup, wholly or not at all. Nobody who was forgotten since comes
// back, and no token that was revoked. If erase is true, the next training run removes those people again.
func (d *Desk) Restore(ctx context.Context, who Caller, file io.Reader, how Restoring) (erase bool, err error) {
	if err := who.Check(ToAdminister); err != nil {
		return false, err
	}
	backup, err := store.ReadBackup(file)
	if err != nil {
		return false, err
	}
	if how.Newer != nil && !how.Newer.SameDesk(backup.Documents) {
		return false, invalid("the newer state is of another desk than the backup")
	}
	var origin store.Documents
	if backup.Folder != "" {
		origin, _ = store.PeekDocuments(ctx, store.Location{Folder: backup.Folder}) // it may be lost
	}
	err = d.store.WriteAlone(ctx, func(tx *store.Tx) error {
		inUse := tx.Locked.Tickets > 0
		if inUse && !how.Replace {
			return dispatch.Refusal(ErrConflict, "this desk has tickets, which restoring would replace")
		}
		own, err := tx.Documents()
		if err != nil {
			return err
		}
		newer := slices.DeleteFunc([]store.Documents{own, origin, how.Newer}, func(d store.Documents) bool { return !d.SameDesk(backup.Documents) })
		if len(newer) == 0 && !how.AsIs {
			return ErrUnvouched
		}
		restored, err := restoredSettings(backup.Documents, own, newer, inUse)
		if err != nil {
			return err
		}
		s, err := d.newSettings(restored, 0)
		if err = cmp.Or(err, tx.Restore(backup)); err != nil {
			return err
		}
		state, err := readTrainer(tx.Reader)
		state.Holder, erase = 0, state.Basis.Forgotten < len(restored.Tombstones)
		return errors.Join(err, tx.SetDocument(settingsDocument, restored), tx.SetDocument(trainerDocument, state),
			s.audit(tx, who, store.Event{Kind: "backup restored"}))
	})
	return erase, cmp.Or(err, d.refresh(ctx))
}

// restoredSettings are the backup's, less what has been taken away since. A desk in use keeps its own tokens.
func restoredSettings(backup, own store.Documents, newer []store.Documents, inUse bool) (storedSettings, error) {
	restored, err := readSettings(backup)
	for _, documents := range newer {
		later, errLater := readSettings(documents)
		restored.Tokens = slices.DeleteFunc(restored.Tokens, func(t storedToken) bool {
			return !slices.ContainsFunc(later.Tokens, func(kept storedToken) bool { return kept.Hash == t.Hash })
		})
		restored.bury(later.Tombstones...)
		err = cmp.Or(err, errLater)
	}
	before, errBefore := readSettings(own)
	if inUse {
		restored.Tokens = before.Tokens
	}
	restored.bury(before.Tombstones...)
	return restored, cmp.Or(err, errBefore)
}
