package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// readers is the number of queries that can run at once.
const readers = 8

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Reader runs queries for one caller.
type Reader struct {
	ctx   context.Context
	db    querier
	store *Store
}

// Read gives a reader whose every query sees the newest committed state.
func (s *Store) Read(ctx context.Context) Reader { return Reader{ctx, s.read, s} }

// View gives f a reader whose queries all see the same state.
func (s *Store) View(ctx context.Context, f func(Reader) error) error {
	tx, err := s.read.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return unavailable(err)
	}
	defer func() { _ = tx.Rollback() }() // it wrote nothing
	return f(Reader{ctx, tx, s})
}

// each scans every row into the same targets, and calls f after each.
func (r Reader) each(query string, args, targets []any, f func() error) error {
	rows, err := r.db.QueryContext(r.ctx, query, args...)
	if err != nil {
		return unavailable(err)
	}
	defer func() { _ = rows.Close() }() // Err reports the same
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return unavailable(err)
		}
		if err := f(); err != nil {
			return err
		}
	}
	return unavailable(rows.Err())
}

func (r Reader) row(query string, args []any, targets ...any) error {
	missing := ErrNotFound
	if err := r.each(query, args, targets, func() error { missing = nil; return nil }); err != nil {
		return err
	}
	return missing
}

// decoded lists the rows of a query for two numbers and a body. place puts the numbers where they belong.
func decoded[T any](r Reader, place func(row *T, a, b int64), query string, args ...any) ([]T, error) {
	all := []T{}
	var a, b int64
	var body sql.RawBytes
	err := r.each(query, args, []any{&a, &b, &body}, func() error {
		all = append(all, *new(T))
		defer place(&all[len(all)-1], a, b)
		return json.Unmarshal(body, &all[len(all)-1])
	})
	return all, err
}

func only[T any](rows []T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, ErrNotFound
	}
	return &rows[0], nil
}

// arguments collects the values of a query that is put together.
type arguments []any

// add returns the placeholders for more values.
func add[T any](args *arguments, values ...T) string {
	marks := make([]string, len(values))
	for i, value := range values {
		*args = append(*args, value)
		marks[i] = "$" + strconv.Itoa(len(*args))
	}
	return strings.Join(marks, ", ")
}

func micros(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.UnixMicro(), Valid: !t.IsZero()}
}
