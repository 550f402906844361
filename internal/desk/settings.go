package desk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/tombstone"
)

const settingsDocument = "settings"

// storedSettings is all that people set, and that every replica must agree on.
type storedSettings struct {
	Policy dispatch.Policy `json:"policy"`
	// Configured holds the hash of each policy setting that a configuration file last gave.
	Configured map[string]string `json:"configured,omitempty"`
	Roster     dispatch.Roster   `json:"roster"`
	Rules      []dispatch.Rule   `json:"rules,omitempty"`
	Tokens     []storedToken     `json:"tokens,omitempty"`
	Tombstones []tombstone.Grave `json:"tombstones,omitempty"`
	Guard      guard             `json:"guard"`
}

// settings is one version of the stored settings, ready for use. It is read-only.
type settings struct {
	*dispatch.Setup
	stored    storedSettings
	stamp     int64
	made      time.Time
	callers   map[string]Caller // by the hash of their secret
	forgotten tombstone.Set
}

func (d *Desk) newSettings(stored storedSettings, stamp int64) (*settings, error) {
	setup, err := dispatch.NewSetup(stored.Policy, stored.Roster, stored.Rules, now())
	if err != nil {
		return nil, err
	}
	s := &settings{setup, stored, stamp, now(), map[string]Caller{}, tombstone.NewSet(stored.Tombstones)}
	for _, token := range stored.Tokens {
		s.callers[token.Hash] = token.Caller
	}
	if d.options.AdminToken != "" {
		s.callers[hashOf(d.options.AdminToken)] = Operator("admin")
	}
	return s, nil
}

// documents is a desk, or what has been read of one.
type documents interface {
	Document(name string, v any) error
}

func readSettings(r documents) (storedSettings, error) {
	stored := storedSettings{Policy: dispatch.DefaultPolicy()}
	stored.Policy.Priorities = nil // decoding would mix these with the stored ones
	err := r.Document(settingsDocument, &stored)
	if stored.Policy.Priorities == nil {
		stored.Policy.Priorities = dispatch.DefaultPolicy().Priorities
	}
	return stored, err
}

// refresh takes up the settings that any process has stored. Callers who wait together share one query.
func (d *Desk) refresh(ctx context.Context) error {
	asked := time.Now()
	r := &d.refreshing
	r.Lock()
	defer r.Unlock()
	if !r.began.After(asked) {
		r.began = time.Now()
		r.err.Store(new(d.readNewSettings(context.WithoutCancel(ctx))))
	}
	return cmp.Or(d.away(), ctx.Err())
}

// away returns the last refresh's error. It spares requests from waiting for a database that does
// not answer, while a started desk keeps trying.
func (d *Desk) away() error { return *d.refreshing.err.Load() }

// freshen is refresh for a request that can do with the last known settings.
func (d *Desk) freshen(ctx context.Context) {
	if d.away() == nil {
		_ = d.refresh(ctx) // a started desk logs it, and keeps trying
	}
}

// refreshing is the state of the last refresh.
type refreshing struct {
	sync.Mutex
	began time.Time
	err   atomic.Pointer[error]
}

func (d *Desk) readNewSettings(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	stamp, err := d.store.Settings(ctx)
	if err != nil {
		return err
	}
	// Rotas are worked out only some days ahead, so even unchanged settings are made anew daily.
	if s := d.settings.Load(); s != nil && s.stamp == stamp && now().Sub(s.made) < 24*time.Hour {
		return nil
	}
	stored, err := readSettings(d.store.Read(ctx)) // if newer than the stamp, they are just read again
	if err != nil {
		return err
	}
	s, err := d.newSettings(stored, stamp)
	if err == nil {
		d.settings.Store(s)
	}
	return err
}

// current gives [store.ErrStale] unless these are still the desk's settings.
func (s *settings) current(tx *store.Tx) error {
	if tx.Locked.Settings != s.stamp {
		return store.ErrStale
	}
	return nil
}

// editSettings has edit change a copy of the settings, checks and stores that, and audits the event.
// An edit that gives [dispatch.ErrAlready] changes nothing.
func (d *Desk) editSettings(ctx context.Context, who Caller, right Right, event *store.Event, edit func(old *settings, next *storedSettings) error) error {
	if err := who.Check(right); err != nil {
		return err
	}
	if err := d.refresh(ctx); err != nil {
		return err
	}
	err := d.retry(ctx, func(old *settings) error {
		next, err := clone(old.stored)
		if err != nil {
			return err
		}
		if err := edit(old, &next); err != nil {
			return err
		}
		checked, err := d.newSettings(next, 0)
		if err != nil {
			return err
		}
		if err := checked.refuseForgotten(); err != nil {
			return err
		}
		return d.store.Write(ctx, func(tx *store.Tx) error {
			if err := old.current(tx); err != nil {
				return err
			}
			tx.Locked.Settings = store.NewStamp()
			return errors.Join(tx.SetDocument(settingsDocument, next), checked.audit(tx, who, *event))
		})
	})
	if errors.Is(err, dispatch.ErrAlready) {
		return nil
	} else if err != nil {
		return err
	}
	return d.refresh(ctx)
}

// refuseForgotten keeps a forgotten name from coming back through the settings.
func (s *settings) refuseForgotten() error {
	if len(s.stored.Tombstones) == 0 {
		return nil
	}
	copied, err := clone(s.stored)
	if err != nil {
		return err
	}
	if s.eraser().settings(&copied) {
		return invalid("this names someone who has been forgotten")
	}
	return nil
}

// clone copies a value deeply.
func clone[T any](v T) (copied T, err error) {
	text, err := json.Marshal(v)
	if err == nil {
		err = json.Unmarshal(text, &copied)
	}
	return copied, err
}
