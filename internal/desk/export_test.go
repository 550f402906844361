package desk

import "context"

// SnapshotNow takes a snapshot as if one were due.
func (d *Desk) SnapshotNow(ctx context.Context) error {
	d.model.Load().unsaved = maxReplay
	return d.snapshot(ctx)
}
