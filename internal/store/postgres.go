package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

// CheckURL refuses what is not the address of a PostgreSQL database. It does not repeat the address, which may hold a password.
func CheckURL(url string) error {
	if _, err := pgx.ParseConfig(url); err != nil {
		return errors.New("the database must be a URL such as postgres://user@host/name")
	}
	return nil
}

func (s *Store) connectPostgres() error {
	config, err := pgx.ParseConfig(s.location.URL)
	if err != nil {
		return CheckURL(s.location.URL)
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, 3*time.Second)
	connect := func(size int, name, value string) *sql.DB {
		own := config.Copy()
		own.RuntimeParams[name] = value
		db := stdlib.OpenDB(*own)
		db.SetMaxOpenConns(size)
		db.SetMaxIdleConns(size)
		return db
	}
	// The best plan for a search depends on how common its words are.
	s.read = connect(readers, "plan_cache_mode", "force_custom_plan")
	// A replica that hangs must not keep the others from writing.
	s.write = connect(6, "idle_in_transaction_session_timeout", "10s")
	s.dialect = dialect{
		schema: []string{
			"{key}", "BIGINT PRIMARY KEY", "{bytes}", "BYTEA",
			"{search}", "CREATE TABLE search (rowid BIGINT PRIMARY KEY, terms TSVECTOR NOT NULL);\nCREATE INDEX search_by_term ON search USING gin (terms);",
		},
		index: `INSERT INTO search VALUES ($1, array_to_tsvector(string_to_array($2, ' ')))
			ON CONFLICT (rowid) DO UPDATE SET terms = excluded.terms WHERE search.terms <> excluded.terms`,
		lock:      ` FOR UPDATE`,
		match:     `terms @@ $1::tsquery`,
		syntax:    [3]string{"'", " & ", " | "},
		jobs:      func(db *sql.DB) riverdriver.Driver[*sql.Tx] { return riverdatabasesql.New(db) },
		exclusive: exclusivePostgres,
		claim:     func(context.Context, *Store) (func() error, error) { return func() error { return nil }, nil },
		purge: func(ctx context.Context, s *Store) error {
			_, err := s.write.ExecContext(ctx, `VACUUM (ANALYZE) search, `+strings.Join(tables(), ", "))
			return err
		},
	}
	return nil
}

func exclusivePostgres(ctx context.Context, s *Store, f func() error) error {
	tx, err := s.read.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if _, err = tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('firsthop ' || current_schema()))`); err == nil {
		err = f()
	}
	return errors.Join(err, tx.Rollback())
}
