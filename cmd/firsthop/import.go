package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/progress"
)

type importOptions struct {
	input inputFlags
	desk  deskFlags
}

func newImportCommand() *cobra.Command {
	o := importOptions{desk: deskFlags{creates: true}}
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Store a ticket history in a desk, and train its model",
		Long: `Store a ticket history in a desk, and train its model. The desk may be running.
A ticket whose id is known is brought up to date, so a newer export can follow an older one.`,
		Example: "  firsthop import export.csv && firsthop serve",
		Args:    needFiles,
		RunE:    func(cmd *cobra.Command, paths []string) error { return runImport(cmd, paths, o) },
	}
	o.input.register(cmd)
	o.desk.register(cmd)
	return cmd
}

func runImport(cmd *cobra.Command, paths []string, o importOptions) error {
	if _, err := o.desk.load(); err != nil {
		return err
	}
	history, err := o.input.readHistory(cmd, paths)
	if err != nil {
		return err
	}
	return o.desk.with(cmd, func(ctx context.Context, d *desk.Desk) error {
		meter := progress.New(cmd.ErrOrStderr())
		counts, err := d.Import(ctx, operator, history, meter.Report)
		history = nil // training reads its own copy
		if meter.Clear(); err != nil {
			return err
		}
		cmd.PrintErrf("Stored %s; %s updated, %s unchanged.\n", output.Count(counts.Added, "new ticket"), output.Number(counts.Updated), output.Number(counts.Unchanged))
		if models, err := d.Models(ctx, operator); err != nil || models.Active != 0 && counts.Added+counts.Updated == 0 {
			return err
		}
		return trainDesk(cmd, d, nil)
	})
}
