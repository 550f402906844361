package desk

import (
	"cmp"
	"context"
	"errors"
	"io"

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

// Restore replaces the desk with a backup, wholly or not at all. A desk with tickets is replaced
// only if replace is set, and keeps its tokens, so that a revoked one does not come back. Tombstones
// stay too: if the backup lacks any, erase is true, and the next training run removes those people again.
func (d *Desk) Restore(ctx context.Context, who Caller, backup io.Reader, replace bool) (erase bool, err error) {
	if err := who.Check(ToAdminister); err != nil {
		return false, err
	}
	err = d.store.WriteAlone(ctx, func(tx *store.Tx) error {
		inUse := tx.Locked.Tickets > 0
		if inUse && !replace {
			return dispatch.Refusal(ErrConflict, "this desk has tickets, which restoring would replace")
		}
		before, err := readSettings(tx.Reader)
		if err != nil {
			return err
		}
		if err := tx.Restore(backup); err != nil {
			return err
		}
		restored, errSettings := readSettings(tx.Reader)
		state, errState := readTrainer(tx.Reader)
		if inUse {
			restored.Tokens = before.Tokens
		}
		restored.bury(before.Tombstones...)
		state.Holder, erase = 0, state.Basis.Forgotten < len(restored.Tombstones)
		s, err := d.newSettings(restored, 0)
		if err = cmp.Or(errSettings, errState, err); err != nil {
			return err
		}
		return errors.Join(tx.SetDocument(settingsDocument, restored), tx.SetDocument(trainerDocument, state),
			s.audit(tx, who, store.Event{Kind: "backup restored"}))
	})
	return erase, cmp.Or(err, d.refresh(ctx))
}
