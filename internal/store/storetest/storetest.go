// Package storetest gives tests an empty desk on each kind of database.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/testenv"
)

// Each runs a test on SQLite and on PostgreSQL, in parallel with other tests.
func Each(t *testing.T, test func(*testing.T, store.Location)) {
	t.Parallel()
	for name, locate := range map[string]func(*testing.T) store.Location{"sqlite": SQLite, "postgres": Postgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, locate(t))
		})
	}
}

// SQLite gives a temporary folder.
func SQLite(t *testing.T) store.Location { return store.Location{Folder: t.TempDir()} }

// Postgres gives a temporary schema on the server that FIRSTHOP_TEST_POSTGRES names.
func Postgres(t *testing.T) store.Location {
	t.Helper()
	server := testenv.Variable(t, "FIRSTHOP_TEST_POSTGRES", "the URL of a PostgreSQL database that tests may write to")
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	run := func(statement string) {
		ctx := context.WithoutCancel(t.Context())
		connection, err := pgx.Connect(ctx, server)
		if err != nil {
			t.Fatal(err)
		}
		defer connection.Close(ctx)
		if _, err := connection.Exec(ctx, statement); err != nil {
			t.Fatal(err)
		}
	}
	schema := "test_" + strings.ToLower(rand.Text())
	run("CREATE SCHEMA " + schema)
	t.Cleanup(func() { run("DROP SCHEMA " + schema + " CASCADE") })
	query := address.Query()
	query.Set("search_path", schema)
	address.RawQuery = query.Encode()
	return store.Location{URL: address.String()}
}
