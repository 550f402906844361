package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"log/slog"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

// Version is the newest layout of the tables: the number of files in migrations.
const Version = 1

//go:embed migrations/*.sql
var migrations embed.FS

func (s *Store) migrate(ctx context.Context) error {
	files, err := migrations.ReadDir("migrations")
	if err != nil {
		return err
	}
	steps := make([]*goose.Migration, len(files))
	for i, file := range files {
		steps[i] = goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			script, err := migrations.ReadFile("migrations/" + file.Name())
			if err == nil {
				_, err = tx.ExecContext(ctx, strings.NewReplacer(s.schema...).Replace(string(script)))
			}
			return err
		}}, nil)
	}
	kind := goose.DialectSQLite3
	if s.location.URL != "" {
		kind = goose.DialectPostgres
	}
	provider, err := goose.NewProvider(kind, s.write, nil, goose.WithGoMigrations(steps...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	if version, err := provider.GetDBVersion(ctx); err != nil {
		return err
	} else if version > Version {
		return fmt.Errorf("its tables are at version %d, and this firsthop reads up to %d; upgrade firsthop", version, Version)
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	jobs, err := rivermigrate.New(s.dialect.jobs(s.write), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = jobs.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return err
	}
	return s.identify(ctx)
}
