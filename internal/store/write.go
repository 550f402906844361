package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"
)

const (
	// maxWaiting writes may queue, and maxBatch of them share one commit.
	maxWaiting = 1024
	maxBatch   = 64
	// batchTimeout ends a transaction with a server that does not answer.
	batchTimeout = 15 * time.Second
)

// Head is the row that every write locks.
type Head struct {
	// Place is that of the newest change, and Tickets the number of the newest ticket.
	Place, Tickets int64
	// Settings and Activation are stamps, which change with the settings and with Model, the active one.
	Settings, Model, Activation int64
	// Trimmed is the place up to which lessons have been deleted.
	Trimmed int64
}

const headColumns = `place, tickets, settings, model, activation, trimmed`

func (h *Head) targets() []any {
	return []any{&h.Place, &h.Tickets, &h.Settings, &h.Model, &h.Activation, &h.Trimmed}
}

// Head reads the head.
func (r Reader) Head() (h Head, err error) {
	err = r.row(`SELECT `+headColumns+` FROM head`, nil, h.targets()...)
	return h, err
}

// Settings reads the head's stamp of the settings. Every request does, so its query is kept prepared.
func (s *Store) Settings(ctx context.Context) (stamp int64, err error) {
	err = s.settings.QueryRowContext(ctx).Scan(&stamp)
	return stamp, unavailable(err)
}

// NewStamp returns a number that no other state has had, even in a restored desk.
func NewStamp() int64 { return 1 + rand.Int64N(1<<62) }

// Tx is a transaction that holds the desk's one lock, so places commit in their order.
type Tx struct {
	Reader
	// Locked is the head. Changes to it are stored.
	Locked   Head
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	changed  int64 // rows, so far
}

// NextPlace hands out a place.
func (tx *Tx) NextPlace() int64 {
	tx.Locked.Place++
	return tx.Locked.Place
}

type operation struct {
	ctx  context.Context
	f    func(*Tx) error
	done chan error
}

// run keeps a fault in one write from ending the process, as it would not in its caller's goroutine.
func (op *operation) run(tx *Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a write panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	return op.f(tx)
}

// Write runs f, and returns once what it wrote is durable, or not written at all. Writes that wait
// together share a commit. So f must be quick, and may be run again if a neighbour fails.
func (s *Store) Write(ctx context.Context, f func(*Tx) error) error {
	op := &operation{ctx, f, make(chan error, 1)}
	s.closing.RLock()
	if s.closed {
		op.done <- unavailable(errors.New("it is closed"))
	} else {
		select {
		case s.queue <- op:
		default:
			op.done <- unavailable(errors.New("too many writes are waiting"))
		}
	}
	s.closing.RUnlock()
	return <-op.done
}

func (s *Store) commitLoop() {
	defer close(s.drained)
	for op := range s.queue {
		batch := []*operation{op}
		for len(batch) < maxBatch && len(s.queue) > 0 {
			batch = append(batch, <-s.queue)
		}
		s.commit(batch)
	}
}

// commit runs a batch. An operation that refuses before it writes troubles no other. One that
// fails later spoils the transaction, and the rest run again without it.
func (s *Store) commit(batch []*operation) {
	ctx := context.Background()
	if s.location.URL != "" { // SQLite has its own limit on waiting, and watching a context costs it a goroutine a statement
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, batchTimeout)
		defer cancel()
	}
	results, spoiler := make([]error, len(batch)), -1
	err := s.WriteAlone(ctx, func(tx *Tx) error {
		for i, op := range batch {
			head, changed := tx.Locked, tx.changed
			if results[i] = op.ctx.Err(); results[i] == nil {
				results[i] = op.run(tx)
			}
			if results[i] != nil && (tx.changed != changed || errors.Is(results[i], ErrUnavailable)) {
				spoiler = i
				return results[i]
			} else if results[i] != nil {
				tx.Locked = head
			}
		}
		return nil
	})
	var again []*operation
	for i, op := range batch {
		switch {
		case err == nil:
			op.done <- results[i]
		case spoiler < 0 || spoiler == i:
			op.done <- err
		default:
			again = append(again, op)
		}
	}
	if len(again) > 0 {
		s.commit(again)
	}
}

// WriteAlone runs f once, in a transaction of its own, for as long as it takes.
func (s *Store) WriteAlone(ctx context.Context, f func(*Tx) error) error {
	sqlTx, err := s.write.BeginTx(ctx, nil)
	if err != nil {
		return unavailable(err)
	}
	defer func() { _ = sqlTx.Rollback() }() // does nothing after a commit
	tx := &Tx{Reader: Reader{ctx, sqlTx, s}, tx: sqlTx, prepared: map[string]*sql.Stmt{}}
	if err := tx.row(`SELECT `+headColumns+` FROM head`+s.lock, nil, tx.Locked.targets()...); err != nil {
		return err
	}
	before := tx.Locked
	if err := f(tx); err != nil {
		return err
	}
	if h := tx.Locked; h != before {
		err := tx.exec(`UPDATE head SET (`+headColumns+`) = ($1, $2, $3, $4, $5, $6)`,
			h.Place, h.Tickets, h.Settings, h.Model, h.Activation, h.Trimmed)
		if err != nil {
			return err
		}
	}
	return unavailable(sqlTx.Commit())
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.count(query, args...)
	return err
}

// count runs a statement, and returns the number of rows that it changed.
func (tx *Tx) count(query string, args ...any) (rows int64, err error) {
	var result sql.Result
	if !tx.store.prepares {
		result, err = tx.tx.ExecContext(tx.ctx, query, args...)
	} else {
		if tx.prepared[query] == nil {
			if tx.prepared[query], err = tx.tx.PrepareContext(tx.ctx, query); err != nil {
				return 0, unavailable(err)
			}
		}
		result, err = tx.prepared[query].ExecContext(context.WithoutCancel(tx.ctx), args...)
	}
	if err == nil {
		rows, err = result.RowsAffected()
	}
	tx.changed += rows
	return rows, unavailable(err)
}

// asJSON is an argument that is stored as JSON text.
type asJSON struct{ v any }

func (j asJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(j.v)
	return string(text), err
}
