package desk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// maxReplay is how much learning a restart may have to repeat before a snapshot is taken.
const maxReplay = 3 * time.Second

// activeModel is a stored snapshot plus the lessons since. Every replica learns the same lessons
// in the same order, so they all rank alike.
type activeModel struct {
	*firsthop.Model
	version    store.Model
	activation int64
	thresholds sync.Map // by precision; only training changes them

	learning sync.Mutex // guards the rest
	place    int64      // of the last lesson learned
	saved    int64      // the place of the newest snapshot known
	unsaved  time.Duration
}

// obeys reports whether the model was trained after the last person was forgotten.
func (m *activeModel) obeys(s *settings) bool {
	return m.version.Basis.Forgotten >= len(s.stored.Tombstones)
}

func (m *activeModel) threshold(precision float64) float64 {
	if known, ok := m.thresholds.Load(precision); ok {
		return known.(float64)
	}
	threshold, err := m.Threshold(precision)
	if err != nil || threshold > never {
		threshold = never
	}
	m.thresholds.Store(precision, threshold)
	return threshold
}

// LoadModel makes this process rank with the desk's active model, and with all that there is to learn.
// A started desk does that by itself.
func (d *Desk) LoadModel(ctx context.Context) error {
	d.loading.Lock()
	defer d.loading.Unlock()
	head, err := d.store.Read(ctx).Head()
	switch m := d.model.Load(); {
	case err != nil:
		return err
	case head.Model == 0:
		d.model.Store(nil)
		return nil
	case head.Activation == d.unloadable:
		return nil
	case m != nil && m.activation == head.Activation:
		if err := d.catchUp(ctx, m); !errors.Is(err, store.ErrStale) {
			return err
		}
	}
	m, err := d.readModel(ctx, 0)
	if errors.Is(err, firsthop.ErrDamaged) || errors.Is(err, firsthop.ErrNotModel) {
		d.log.Error("the stored model is damaged; training a new one", "error", err)
		d.unloadable = head.Activation
		_, err = d.askForTraining(ctx, nil)
		return err
	} else if err != nil {
		return err
	}
	d.model.Store(m)
	d.log.Info("model loaded", "model", m.version.ID, "ranker", m.Ranker())
	return d.catchUp(ctx, m) // with what was resolved during the swap
}

// readModel reads a version, or with id 0 the active one, and catches it up.
func (d *Desk) readModel(ctx context.Context, id int64) (*activeModel, error) {
	m := &activeModel{}
	var file []byte
	err := d.store.View(ctx, func(r store.Reader) error {
		head, err := r.Head()
		if err != nil {
			return err
		}
		version, err := r.Model(cmp.Or(id, head.Model))
		if err != nil {
			return err
		}
		m.version, m.activation, m.place, m.saved = *version, head.Activation, version.Place, version.Place
		file, err = r.Snapshot(version.Snapshot)
		return err
	})
	if err != nil {
		return nil, err
	}
	if m.Model, err = firsthop.Parse(file); err != nil {
		return nil, fmt.Errorf("model %d: %w", m.version.ID, err)
	}
	return m, d.catchUp(ctx, m)
}

// catchUp teaches a model the lessons that it has not had.
func (d *Desk) catchUp(ctx context.Context, m *activeModel) error {
	if m == nil || !m.CanLearn() {
		return nil
	}
	const page = 256
	m.learning.Lock()
	defer m.learning.Unlock()
	for {
		began := time.Now()
		limited, cancel := context.WithTimeout(ctx, patience)
		lessons, err := d.store.Read(limited).Lessons(m.place, page)
		cancel()
		if err != nil || len(lessons) == 0 {
			return err
		}
		for _, lesson := range lessons {
			if err := learnSafely(m.Model, lesson.Ticket); err != nil {
				d.log.Error("a lesson was skipped", "place", lesson.Place, "error", err)
			}
			m.place = lesson.Place
		}
		if m.unsaved += time.Since(began); len(lessons) < page {
			return nil
		}
	}
}

// learnSafely keeps one ticket that upsets a ranker from stopping every start of the service.
func learnSafely(model *firsthop.Model, t ticket.Ticket) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the ranker panicked: %v", cause)
		}
	}()
	return model.Learn(t)
}

// snapshot stores the model's state once catching up from the last one would take too long.
func (d *Desk) snapshot(ctx context.Context) error {
	m := d.model.Load()
	if m == nil {
		return nil
	}
	file, place, err := d.freeze(ctx, m)
	if err != nil || file == nil {
		return err
	}
	stillActive := func(tx *store.Tx) error {
		if tx.Locked.Activation != m.activation {
			return store.ErrStale
		}
		return nil
	}
	unused, err := d.store.WriteSnapshot(ctx, file, stillActive)
	if err == nil {
		snapshot := unused
		err = d.store.Write(ctx, func(tx *store.Tx) error {
			version, err := tx.Model(m.version.ID)
			if err = cmp.Or(stillActive(tx), err); err != nil || version.Place >= place {
				unused = snapshot
				return err
			}
			unused, version.Snapshot, version.Place = version.Snapshot, snapshot, place
			return tx.SetModel(version)
		})
	}
	if err != nil { // upkeep deletes the chunks
		return ignore(err, store.ErrStale)
	}
	return d.store.DeleteSnapshot(ctx, unused)
}

// freeze returns the model's file and its place, unless no snapshot is due or another replica has just taken one.
func (d *Desk) freeze(ctx context.Context, m *activeModel) (file []byte, place int64, err error) {
	m.learning.Lock()
	defer m.learning.Unlock()
	if m.unsaved < maxReplay {
		return nil, 0, nil
	}
	version, err := d.store.Read(ctx).Model(m.version.ID)
	if err != nil {
		return nil, 0, err
	}
	if m.unsaved = 0; version.Place > m.saved {
		m.saved = version.Place
		return nil, 0, nil
	}
	var buffer bytes.Buffer
	m.saved, err = m.place, m.Write(&buffer)
	return buffer.Bytes(), m.place, err
}

func ignore(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}
