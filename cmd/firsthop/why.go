package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
)

func newWhyCommand() *cobra.Command {
	var flags deskFlags
	var format string
	cmd := flags.command("why TICKET", "Show what was decided for a ticket and why, and who fits it now",
		func(cmd *cobra.Command, d *desk.Desk, args []string) error { return runWhy(cmd, d, args[0], format) })
	flags.register(cmd)
	choiceFlag(cmd, &format, "format", "for people or programs", "table", "json")
	return cmd
}

func runWhy(cmd *cobra.Command, d *desk.Desk, id, format string) error {
	story, err := d.Ticket(cmd.Context(), operator, id)
	if err != nil {
		return err
	}
	if err := d.LoadModel(cmd.Context()); err != nil {
		return err
	}
	now, err := d.Explain(cmd.Context(), operator, id, 3)
	if err != nil && !errors.Is(err, desk.ErrNoModel) {
		return err
	}
	if format == "json" {
		return output.JSON(cmd.OutOrStdout(), map[string]any{"ticket": story, "now": now})
	}
	return output.Why(cmd.OutOrStdout(), &story.Case, story.History, now)
}
