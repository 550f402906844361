package desk

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/firsthop/firsthop/internal/store"
)

// upkeep is the desk's scheduled work. One replica runs it every minute.
func (d *Desk) upkeep(ctx context.Context) error {
	err := cmp.Or(d.refresh(ctx), d.expire(ctx))
	err = errors.Join(err, ignore(d.trainIfDue(ctx, nil), errLeased), d.trimLessons(ctx, 0), d.deleteOrphans(ctx, now().Add(-time.Hour)))
	if err != nil && ctx.Err() == nil {
		d.log.Error("upkeep failed", "error", err)
	}
	return nil // the next run is the retry
}

// expire deletes what is past the retention period.
func (d *Desk) expire(ctx context.Context) error {
	if d.options.Retention == 0 {
		return nil
	}
	return d.store.Repeat(ctx, func(tx *store.Tx) (bool, error) {
		deleted, err := tx.Expire(now().Add(-d.options.Retention))
		return deleted > 0, err
	})
}

// trimLessons deletes the lessons that no stored model needs. One that is being trained needs those
// after its basis, so that only its own run, which knows that place, may trim meanwhile.
func (d *Desk) trimLessons(ctx context.Context, basis int64) error {
	return d.store.Repeat(ctx, func(tx *store.Tx) (bool, error) {
		state, errState := readTrainer(tx.Reader)
		models, errModels := tx.Models()
		if err := cmp.Or(errState, errModels); err != nil || basis == 0 && state.Holder != 0 {
			return false, err
		}
		place := cmp.Or(basis, tx.Locked.Place)
		for _, m := range models {
			place = min(place, m.Place)
		}
		return tx.TrimLessons(place)
	})
}

// deleteOrphans deletes the snapshots that a crash left half written.
func (d *Desk) deleteOrphans(ctx context.Context, before time.Time) error {
	orphans, err := d.store.Read(ctx).Orphans(before)
	for i := 0; i < len(orphans) && err == nil; i++ {
		err = d.store.DeleteSnapshot(ctx, orphans[i])
	}
	return err
}
