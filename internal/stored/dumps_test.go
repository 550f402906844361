package stored

import (
	"bytes"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/internal/testenv"
)

func dumpSQLite(_ *testing.T, closed store.Location) []byte {
	return must.Get(os.ReadFile(filepath.Join(closed.Folder, store.File)))
}

func loadSQLite(t *testing.T, location store.Location, file []byte) {
	must.Do(t, os.WriteFile(filepath.Join(location.Folder, store.File), file, 0o600))
}

// dumpedSchema stands in a dump for the name of its temporary schema.
const dumpedSchema = "fixture_schema"

func schemaOf(location store.Location) string {
	return must.Get(url.Parse(location.URL)).Query().Get("search_path")
}

func dumpPostgres(t *testing.T, location store.Location) []byte {
	dump := must.Get(exec.Command(testenv.Program(t, "pg_dump"), "--inserts", "--no-owner", "--no-privileges",
		"--schema", schemaOf(location), os.Getenv("FIRSTHOP_TEST_POSTGRES")).Output())
	// Out go psql's own commands, the making of the schema, and a setting that older servers lack.
	dump = regexp.MustCompile(`(?m)^(\\(un)?restrict|CREATE SCHEMA|SET transaction_timeout) .*$`).ReplaceAll(dump, nil)
	return bytes.ReplaceAll(dump, []byte(schemaOf(location)), []byte(dumpedSchema))
}

func loadPostgres(t *testing.T, location store.Location, dump []byte) {
	connection := must.Get(pgx.Connect(t.Context(), location.URL))
	_, err := connection.Exec(t.Context(), strings.ReplaceAll(string(dump), dumpedSchema, schemaOf(location)))
	must.Do(t, errors.Join(err, connection.Close(t.Context())))
}

// expectTodaysTables checks that an opened fixture has the tables of a new desk, which fails if a migration
// was edited instead of added. The current version's must have a row in each.
func expectTodaysTables(t *testing.T, opened store.Location, current bool) {
	const own = ` FROM sqlite_schema WHERE sql IS NOT NULL AND tbl_name NOT GLOB 'river_*' AND tbl_name NOT GLOB 'search_*'`
	fresh := storetest.SQLite(t)
	open(t, fresh)
	if got, want := column(t, opened, `SELECT sql`+own+` ORDER BY name`), column(t, fresh, `SELECT sql`+own+` ORDER BY name`); !slices.Equal(got, want) {
		t.Errorf("its tables are\n%s\nand a new desk's\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	for _, table := range column(t, opened, `SELECT name`+own+` AND type = 'table'`) {
		if current && len(column(t, opened, `SELECT 1 FROM `+table+` LIMIT 1`)) == 0 {
			t.Errorf("table %s has no row: add one in fill, and read it in view", table)
		}
	}
}

func column(t *testing.T, location store.Location, query string) (values []string) {
	db := must.Get(sql.Open("sqlite", filepath.Join(location.Folder, store.File)))
	defer db.Close()
	rows, err := db.Query(query)
	must.Do(t, err)
	for rows.Next() {
		values = append(values, "")
		must.Do(t, rows.Scan(&values[len(values)-1]))
	}
	must.Do(t, rows.Err())
	return values
}
