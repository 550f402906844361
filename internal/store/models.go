package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/firsthop/firsthop"
)

// chunkSize keeps each write of a snapshot short, so that tickets get their turn in between.
const chunkSize = 1 << 20

// Recipe says how a model is trained.
type Recipe struct {
	Ranker  string             `json:"ranker,omitempty"`
	Vectors string             `json:"vectors,omitempty"`
	Params  map[string]float64 `json:"params,omitempty"`
	Seed    uint64             `json:"seed,omitempty"`
}

// Options gives the recipe to [firsthop.Train].
func (r Recipe) Options() firsthop.Options {
	return firsthop.Options{Ranker: r.Ranker, Vectors: r.Vectors, Params: r.Params, Seed: r.Seed}
}

// Exam compares a new model's first choices with those of the active one, on tickets that neither had learned.
type Exam struct {
	Against   int64 `json:"against"`
	Tickets   int   `json:"tickets"`
	Right     int   `json:"right"`
	RightThen int   `json:"right_before"`
}

// Model is one trained version.
type Model struct {
	ID int64 `json:"id"`
	Recipe
	Trained time.Time `json:"trained"`
	// Resolved counts the tickets that it was trained on.
	Resolved int   `json:"resolved"`
	Exam     *Exam `json:"exam,omitempty"`
	// Verdict says why it did or did not take over.
	Verdict string `json:"verdict"`
	// Replaced is the model that was active before it, to which a rollback returns.
	Replaced int64 `json:"replaced,omitempty"`
	// Basis is what it was trained from.
	Basis Basis `json:"basis"`
	// Snapshot names its newest stored state, which holds the lessons up to Place.
	Snapshot int64 `json:"-"`
	Place    int64 `json:"-"`
}

// Basis is the state of a desk when a model was trained.
type Basis struct {
	Place   int64 `json:"place"`
	Tickets int64 `json:"tickets"`
	// Forgotten counts the tombstones that it obeys.
	Forgotten int `json:"forgotten"`
}

func (r Reader) models(rest string, args ...any) ([]Model, error) {
	place := func(m *Model, snapshot, place int64) { m.Snapshot, m.Place = snapshot, place }
	return decoded(r, place, `SELECT snapshot, place, body FROM models `+rest, args...)
}

// Models lists the versions, the newest first.
func (r Reader) Models() ([]Model, error) { return r.models(`ORDER BY id DESC`) }

// Model reads one version.
func (r Reader) Model(id int64) (*Model, error) { return only(r.models(`WHERE id = $1`, id)) }

// SetModel adds or replaces a version.
func (tx *Tx) SetModel(m *Model) error {
	return tx.exec(`INSERT INTO models VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET (snapshot, place, body) = ($2, $3, $4)`,
		m.ID, m.Snapshot, m.Place, asJSON{m})
}

// DeleteModel deletes a version, but not yet its snapshot.
func (tx *Tx) DeleteModel(id int64) error { return tx.exec(`DELETE FROM models WHERE id = $1`, id) }

// WriteSnapshot stores a model file in chunks, and returns the name to give to a [Model].
// Each chunk is written only if valid, which sees the transaction, does not object.
func (s *Store) WriteSnapshot(ctx context.Context, file []byte, valid func(*Tx) error) (int64, error) {
	snapshot, part := NewStamp(), 0
	for chunk := range slices.Chunk(file, chunkSize) {
		err := s.Write(ctx, func(tx *Tx) error {
			if err := valid(tx); err != nil {
				return err
			}
			return tx.exec(`INSERT INTO chunks VALUES ($1, $2, $3, $4)`, snapshot, part, time.Now().UnixMicro(), chunk)
		})
		if err != nil {
			return 0, err
		}
		part++
	}
	return snapshot, nil
}

// Snapshot reads a model file.
func (r Reader) Snapshot(snapshot int64) ([]byte, error) {
	var parts int
	if err := r.row(`SELECT count(*) FROM chunks WHERE snapshot = $1`, []any{snapshot}, &parts); err != nil {
		return nil, err
	}
	file := make([]byte, 0, parts*chunkSize)
	var chunk sql.RawBytes
	err := r.each(`SELECT bytes FROM chunks WHERE snapshot = $1 ORDER BY part`, []any{snapshot}, []any{&chunk},
		func() error { file = append(file, chunk...); return nil })
	return file, err
}

// DeleteSnapshot deletes a snapshot's chunks, a few at a time.
func (s *Store) DeleteSnapshot(ctx context.Context, snapshot int64) error {
	return s.Repeat(ctx, func(tx *Tx) (bool, error) {
		deleted, err := tx.count(`DELETE FROM chunks WHERE snapshot = $1 AND part IN
			(SELECT part FROM chunks WHERE snapshot = $1 ORDER BY part DESC LIMIT 4)`, snapshot)
		return deleted > 0, err
	})
}

// Orphans lists the snapshots that were begun before a moment, and that no model uses.
func (r Reader) Orphans(before time.Time) ([]int64, error) {
	var all []int64
	var snapshot int64
	err := r.each(`SELECT snapshot FROM chunks WHERE part = 0 AND written < $1 AND snapshot NOT IN (SELECT snapshot FROM models)`,
		[]any{micros(before)}, []any{&snapshot}, func() error { all = append(all, snapshot); return nil })
	return all, err
}

// Repeat does a long job in short writes, until step reports that there is no more.
func (s *Store) Repeat(ctx context.Context, step func(*Tx) (more bool, err error)) error {
	for more := true; more; {
		if err := s.Write(ctx, func(tx *Tx) (err error) { more, err = step(tx); return err }); err != nil {
			return err
		}
	}
	return nil
}
