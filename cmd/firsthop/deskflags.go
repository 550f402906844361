package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/store"
)

// operator is who the commands act as: whoever can open the database can do anything.
var operator = desk.Operator("command line")

// deskFlags belong to every command that works on a desk's database, served or not.
type deskFlags struct {
	data, database, config string
	// creates lets the command make a desk where there is none.
	creates bool
}

func (f *deskFlags) register(cmd *cobra.Command) {
	flags := cmd.PersistentFlags()
	flags.StringVar(&f.data, "data", "", "the `folder` of a desk in SQLite (default \""+config.Default().Data+"\")")
	flags.StringVar(&f.database, "database", "", "the `URL` of a desk in PostgreSQL, or set FIRSTHOP_DATABASE")
	flags.StringVar(&f.config, "config", "", "the configuration `file`")
}

// load reads the configuration. A flag counts before the environment, and that before the file.
func (f *deskFlags) load() (config.Config, error) {
	if f.data != "" && f.database != "" {
		return config.Config{}, fmt.Errorf("%w: give --data or --database, not both", errUsage)
	}
	c, err := config.Load(f.config)
	if c.Database = cmp.Or(f.database, os.Getenv("FIRSTHOP_DATABASE"), c.Database); f.data != "" {
		c.Data, c.Database = f.data, ""
	}
	return c, err
}

func deskOptions(c config.Config) desk.Options {
	return desk.Options{
		Location: store.Location{Folder: c.Data, URL: c.Database}, Recipe: c.Training.Recipe,
		RetrainEvery: time.Duration(c.Training.Every), Retention: time.Duration(c.Retention),
	}
}

// with opens the desk for the length of a call.
func (f *deskFlags) with(cmd *cobra.Command, use func(context.Context, *desk.Desk) error) error {
	c, err := f.load()
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(c.Data, store.File)); errors.Is(err, os.ErrNotExist) && c.Database == "" && !f.creates {
		return fmt.Errorf("there is no desk in %s: name its folder with --data, or make one with import or serve", c.Data)
	}
	d, err := desk.Open(cmd.Context(), deskOptions(c))
	if err != nil {
		return err
	}
	return errors.Join(use(cmd.Context(), d), d.Close())
}

// command makes a subcommand that works on the desk.
func (f *deskFlags) command(use, short string, run func(*cobra.Command, *desk.Desk, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: namedArgs, RunE: func(cmd *cobra.Command, args []string) error {
		return f.with(cmd, func(_ context.Context, d *desk.Desk) error { return run(cmd, d, args) })
	}}
}
