package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // the driver
)

// File is the name of the database in a desk's folder.
const File = "firsthop.db"

func (s *Store) connectSQLite() error {
	path, err := filepath.Abs(filepath.Join(s.location.Folder, File))
	if err != nil {
		return err
	}
	s.folder = filepath.Dir(path)
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return err
	}
	// SQLite gives its other files this one's permissions. It must not be opened here if it
	// exists: closing a file drops all of the process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close() // nothing was written
	} else if !errors.Is(err, os.ErrExist) {
		return err
	}
	source := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?_pragma=busy_timeout(10000)&_pragma=temp_store(memory)"
	if s.read, err = sql.Open("sqlite", source+"&_pragma=query_only(1)&_pragma=cache_size(-8000)"); err != nil {
		return err
	}
	s.write, err = sql.Open("sqlite", source+"&_txlock=immediate&_pragma=journal_mode(wal)&_pragma=synchronous(full)"+
		"&_pragma=secure_delete(1)&_pragma=cache_size(-64000)&_pragma=journal_size_limit(67108864)")
	if err != nil {
		return err
	}
	s.read.SetMaxOpenConns(readers)
	s.read.SetMaxIdleConns(readers)
	s.write.SetMaxOpenConns(1)
	s.dialect = dialect{
		schema: []string{
			"{key}", "INTEGER PRIMARY KEY", "{bytes}", "BLOB",
			"{search}", "CREATE VIRTUAL TABLE search USING fts5 (terms, content='', contentless_delete=1, detail=none, tokenize=ascii);",
		},
		index:     `INSERT OR REPLACE INTO search (rowid, terms) VALUES ($1, $2)`,
		match:     `search MATCH $1`,
		syntax:    [3]string{`"`, " AND ", " OR "},
		prepares:  true,
		jobs:      func(db *sql.DB) riverdriver.Driver[*sql.Tx] { return riversqlite.New(db) },
		exclusive: exclusiveSQLite, claim: claimSQLite, purge: purgeSQLite,
	}
	return nil
}

func exclusiveSQLite(ctx context.Context, s *Store, f func() error) error {
	lock := flock.New(filepath.Join(s.location.Folder, "open.lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	return errors.Join(f(), lock.Unlock())
}

// claimSQLite makes this the folder's only server. Whatever jobs were running then died with the
// last one, and can start again at once.
func claimSQLite(ctx context.Context, s *Store) (func() error, error) {
	lock := flock.New(filepath.Join(s.location.Folder, "serve.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another firsthop is serving %s; replicas need PostgreSQL", s.location.Folder)
	}
	// On a full disk this fails, and River rescues the jobs later.
	_, _ = s.write.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE state = 'running'; DELETE FROM river_leader`)
	return lock.Unlock, nil
}

func purgeSQLite(ctx context.Context, s *Store) error {
	// Merging the search index drops deleted words. It goes in steps, so that other writes get a turn.
	for pages, merged := -500, true; merged; pages = 500 {
		err := s.WriteAlone(ctx, func(tx *Tx) error {
			var before, after int64
			err := errors.Join(
				tx.row(`SELECT total_changes()`, nil, &before),
				tx.exec(`INSERT INTO search (search, rank) VALUES ('merge', $1)`, pages),
				tx.row(`SELECT total_changes()`, nil, &after))
			merged = after-before >= 2
			return err
		})
		if err != nil {
			return err
		}
	}
	var busy, ignored int
	if err := s.write.QueryRowContext(ctx, `PRAGMA wal_checkpoint(truncate)`).Scan(&busy, &ignored, &ignored); err != nil || busy == 0 {
		return err
	}
	return errors.New("a long read keeps the write-ahead log from being emptied")
}
