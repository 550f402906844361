package desk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// retainedModelAge is how long, on a desk with a retention period, a model may hold deleted tickets.
const retainedModelAge = 7 * 24 * time.Hour

// trainingRun makes one new model, under the lease.
type trainingRun struct {
	*Desk
	claimed  trainer
	progress learn.Progress

	setup    *settings
	basis    store.Basis
	history  []ticket.Ticket // sorted
	resolved int
	// incumbent is nil if there is no usable model. unseen holds, by id, the resolved tickets
	// that it can fairly be scored on, with its guess where that was recorded at filing.
	incumbent *activeModel
	unseen    map[string]string
}

func (t *trainingRun) run(ctx context.Context) error {
	if err := cmp.Or(t.refresh(ctx), t.LoadModel(ctx)); err != nil {
		return err
	}
	t.setup, t.incumbent = t.settings.Load(), t.model.Load()
	forgetting := t.claimed.Basis.Forgotten < len(t.setup.stored.Tombstones)
	if forgetting {
		t.progress("erasing", 0, 0)
		if err := t.setup.eraseEverywhere(ctx, t.store); err != nil {
			return err
		}
	}
	if err := t.store.View(ctx, t.read); err != nil {
		return err
	}
	if t.resolved > 0 {
		if err := t.train(ctx, forgetting); err != nil {
			return err
		}
	}
	t.history = nil
	err := t.dropModels(ctx, t.resolved == 0)
	if err == nil && forgetting {
		err = cmp.Or(t.trimLessons(ctx, t.basis.Place), t.store.Purge(ctx))
	}
	return cmp.Or(err, t.LoadModel(ctx))
}

// read takes the history as it stands at one place in the log.
func (t *trainingRun) read(r store.Reader) error {
	head, err := r.Head()
	if err != nil {
		return err
	}
	t.basis = store.Basis{Place: head.Place, Tickets: head.Tickets, Forgotten: len(t.setup.stored.Tombstones)}
	t.unseen = map[string]string{}
	err = r.Scan(func(page []store.Record) error {
		for i := range page {
			record := &page[i]
			t.history = append(t.history, t.setup.Evidence(&record.Case))
			if record.IsResolved() {
				t.resolved++
				t.noteUnseen(record)
			}
		}
		t.progress("reading the tickets", int(page[len(page)-1].Number), int(head.Tickets))
		return nil
	})
	t.history = ticket.Sorted(t.history)
	return err
}

func (t *trainingRun) noteUnseen(r *store.Record) {
	switch m := t.incumbent; {
	case m == nil || r.Number <= m.version.Basis.Tickets:
	case r.First != nil && r.First.Model == m.version.ID:
		t.unseen[r.ID] = r.First.Guess
	case !r.Taught || !m.CanLearn():
		t.unseen[r.ID] = ""
	}
}

// recipe is the one asked for, or the configured one, or the active model's. A model that has to
// be replaced without an exam keeps its own.
func (t *trainingRun) recipe(forced bool) store.Recipe {
	switch {
	case forced && t.incumbent != nil:
		return t.incumbent.version.Recipe
	case t.claimed.Recipe != nil:
		return *t.claimed.Recipe
	case reflect.ValueOf(t.options.Recipe).IsZero() && t.incumbent != nil:
		return t.incumbent.version.Recipe
	}
	return t.options.Recipe
}

func (t *trainingRun) train(ctx context.Context, forgetting bool) error {
	version, takesOver := &store.Model{Resolved: t.resolved, Basis: t.basis, Place: t.basis.Place}, true
	switch {
	case t.incumbent == nil:
		version.Recipe, version.Verdict = t.recipe(true), "there was no other"
	case forgetting:
		version.Recipe, version.Verdict = t.recipe(true), "someone was forgotten"
	case t.expired(&t.incumbent.version):
		version.Recipe, version.Verdict = t.recipe(true), "the one before held tickets past their retention"
	default:
		version.Recipe = t.recipe(false)
		var err error
		if version.Exam, err = t.examine(ctx, version.Recipe); err != nil {
			return err
		}
		takesOver, version.Verdict = verdict(version.Exam)
	}
	model, err := t.fit(ctx, t.history, version.Recipe, "")
	if err != nil {
		return err
	}
	version.Ranker, version.Trained = model.Ranker(), now()
	t.progress("storing the model", 0, 1)
	var file bytes.Buffer
	if err := model.Write(&file); err != nil {
		return err
	}
	if version.Snapshot, err = t.store.WriteSnapshot(ctx, file.Bytes(), t.stillLeased); err != nil {
		return err
	}
	if err := t.store.Write(ctx, func(tx *store.Tx) error { return t.install(tx, version, takesOver) }); err != nil {
		return err
	}
	t.log.Info("model trained", "model", version.ID, "ranker", version.Ranker, "resolved", t.resolved, "active", takesOver, "verdict", version.Verdict)
	return nil
}

func (t *trainingRun) fit(ctx context.Context, history []ticket.Ticket, recipe store.Recipe, label string) (*firsthop.Model, error) {
	options := recipe.Options()
	options.Progress = func(stage string, done, total int) { t.progress(label+stage, done, total) }
	return firsthop.Train(ctx, history, options)
}

func (t *trainingRun) stillLeased(tx *store.Tx) error {
	state, err := readTrainer(tx.Reader)
	if err == nil && state.Holder != t.claimed.Holder {
		return errLeased
	}
	return err
}

func (t *trainingRun) install(tx *store.Tx, version *store.Model, takesOver bool) error {
	models, err := tx.Models()
	if err = cmp.Or(err, t.stillLeased(tx)); err != nil {
		return err
	}
	if version.ID = 1; len(models) > 0 {
		version.ID = models[0].ID + 1
	}
	kind := "model held back"
	if takesOver {
		kind, version.Replaced = "model activated", tx.Locked.Model
		tx.Locked.Model, tx.Locked.Activation = version.ID, store.NewStamp()
	}
	return errors.Join(tx.SetModel(version), t.setup.audit(tx, service, store.Event{Kind: kind, Note: fmt.Sprintf("model %d: %s", version.ID, version.Verdict)}))
}

func (d *Desk) expired(version *store.Model) bool {
	return d.options.Retention > 0 && now().Sub(version.Trained) > retainedModelAge
}

// dropModels deletes the versions that are too many or know too much, or all of them.
func (t *trainingRun) dropModels(ctx context.Context, all bool) error {
	const kept = 3 // beside the active one and the one that it replaced
	var dropped []int64
	err := t.store.Write(ctx, func(tx *store.Tx) error {
		models, err := tx.Models()
		needed := map[int64]bool{}
		for _, m := range models {
			if m.ID == tx.Locked.Model {
				needed[m.ID], needed[m.Replaced] = true, true
			}
		}
		dropped = nil
		for i, m := range models {
			if err != nil || !all && (i < kept || needed[m.ID]) && m.Basis.Forgotten >= t.basis.Forgotten && (m.ID == tx.Locked.Model || !t.expired(&m)) {
				continue
			}
			if m.ID == tx.Locked.Model {
				tx.Locked.Model, tx.Locked.Activation = 0, store.NewStamp()
			}
			dropped, err = append(dropped, m.Snapshot), tx.DeleteModel(m.ID)
		}
		return err
	})
	if err == nil && t.claimed.Basis.Forgotten < t.basis.Forgotten { // half-written snapshots may name them too
		return t.deleteOrphans(ctx, now())
	}
	for i := 0; i < len(dropped) && err == nil; i++ {
		err = t.store.DeleteSnapshot(ctx, dropped[i])
	}
	return err
}
