package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Models lists the stored versions, the newest first, and says what training is doing.
type Models struct {
	// Active is the id of the model that ranks; 0 if there is none.
	Active   int64         `json:"active"`
	Models   []store.Model `json:"models"`
	Training Training      `json:"training"`
}

// Models returns the stored versions.
func (d *Desk) Models(ctx context.Context, who Caller) (*Models, error) {
	if err := who.Check(ToView); err != nil {
		return nil, err
	}
	var all Models
	err := d.store.View(ctx, func(r store.Reader) error {
		head, errHead := r.Head()
		models, errModels := r.Models()
		state, errState := readTrainer(r)
		all = Models{head.Model, models, state.report()}
		return cmp.Or(errHead, errModels, errState)
	})
	return &all, err
}

// Promote makes a stored version the active one, whatever its exam said. It first learns all that it has missed.
func (d *Desk) Promote(ctx context.Context, who Caller, id int64) error {
	return d.activate(ctx, who, "model promoted", func(tx *store.Tx) (*store.Model, error) {
		version, err := tx.Model(id)
		if errors.Is(err, ErrNotFound) {
			return nil, notFound("model", id)
		} else if err == nil && id != tx.Locked.Model {
			version.Replaced = tx.Locked.Model
		}
		return version, err
	})
}

// Rollback returns to the model that the active one replaced.
func (d *Desk) Rollback(ctx context.Context, who Caller) error {
	return d.activate(ctx, who, "model rolled back", func(tx *store.Tx) (*store.Model, error) {
		version, err := tx.Model(tx.Locked.Model)
		if err == nil {
			version, err = tx.Model(version.Replaced)
		}
		if errors.Is(err, ErrNotFound) {
			return nil, dispatch.Refusal(ErrConflict, "there is no earlier model to return to")
		}
		return version, err
	})
}

func (d *Desk) activate(ctx context.Context, who Caller, kind string, choose func(*store.Tx) (*store.Model, error)) error {
	if err := who.Check(ToAdminister); err != nil {
		return err
	}
	s := d.settings.Load()
	err := d.store.Write(ctx, func(tx *store.Tx) error {
		version, err := choose(tx)
		if err != nil {
			return err
		} else if version.Basis.Forgotten < len(s.stored.Tombstones) {
			return dispatch.Refusal(ErrConflict, "model %d knows someone who is being forgotten", version.ID)
		}
		tx.Locked.Model, tx.Locked.Activation = version.ID, store.NewStamp()
		return errors.Join(tx.SetModel(version), s.audit(tx, who, store.Event{Kind: kind, Note: fmt.Sprint("model ", version.ID)}))
	})
	if err != nil || !d.Ready() {
		return err
	}
	return d.LoadModel(context.WithoutCancel(ctx))
}
