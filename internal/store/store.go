// Package store keeps a desk in SQLite or PostgreSQL, with one set of queries.
// docs/service-storage.md describes the tables and what is promised of them.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
)

var (
	// ErrNotFound says that there is no such row.
	ErrNotFound = errors.New("not found")
	// ErrStale says that what a write was based on has changed. Read again, and retry.
	ErrStale = errors.New("changed meanwhile")
	// ErrUnavailable marks every failure of the database. A later try may work.
	ErrUnavailable = errors.New("the database is unavailable")
)

// Location says where a desk is kept: on the PostgreSQL server at URL, or else in Folder.
type Location struct{ Folder, URL string }

// dialect is all that differs between the databases.
type dialect struct {
	// schema fills in the migrations.
	schema []string
	// lock ends the query for the head, where a transaction does not lock by itself.
	lock string
	// index stores terms $2 for ticket $1. match finds the tickets for query $1.
	index, match string
	// syntax holds a query's quote, its "and" and its "or".
	syntax [3]string
	// prepares says that statements are worth preparing once a transaction.
	prepares bool
	jobs     func(*sql.DB) riverdriver.Driver[*sql.Tx]
	// exclusive runs f while no other process does.
	exclusive func(ctx context.Context, s *Store, f func() error) error
	// claim is called before jobs are worked.
	claim func(ctx context.Context, s *Store) (release func() error, err error)
	// purge clears deleted rows out of the files.
	purge func(ctx context.Context, s *Store) error
}

// Store is an open desk. Its methods are safe to call concurrently.
type Store struct {
	dialect
	location    Location
	folder      string // absolute; empty for PostgreSQL
	read, write *sql.DB
	settings    *sql.Stmt
	jobs        atomic.Pointer[river.Client[*sql.Tx]]

	queue   chan *operation
	closing sync.RWMutex // held to send on queue
	closed  bool
	drained chan struct{}
}

// Open connects to a desk, creating it or bringing its tables up to date as needed.
func Open(ctx context.Context, location Location) (*Store, error) {
	s := &Store{location: location, queue: make(chan *operation, maxWaiting), drained: make(chan struct{})}
	if err := s.connect(); err != nil {
		return nil, err
	}
	go s.commitLoop()
	jobs, err := river.NewClient(s.dialect.jobs(s.write), &river.Config{})
	if err == nil {
		s.jobs.Store(jobs)
		err = s.exclusive(ctx, s, func() error { return s.migrate(ctx) })
	}
	if err == nil {
		s.settings, err = s.read.PrepareContext(ctx, `SELECT settings FROM head`)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the desk: %w", err), s.Close())
	}
	return s, nil
}

func (s *Store) connect() error {
	if s.location.URL != "" {
		return s.connectPostgres()
	}
	return s.connectSQLite()
}

// Close finishes the writes that are waiting, and disconnects.
func (s *Store) Close() error {
	s.closing.Lock()
	if !s.closed {
		s.closed = true
		close(s.queue)
	}
	s.closing.Unlock()
	<-s.drained
	return errors.Join(s.read.Close(), s.write.Close())
}

// Purge clears what has been deleted out of the database's files.
func (s *Store) Purge(ctx context.Context) error { return unavailable(s.purge(ctx, s)) }

func unavailable(err error) error {
	if err == nil || errors.Is(err, ErrUnavailable) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}
