package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/ticket"
)

type inspectOptions struct {
	input  inputFlags
	format string
}

func newInspectCommand() *cobra.Command {
	var o inspectOptions
	cmd := &cobra.Command{
		Use:   "inspect FILE...",
		Short: "Say what is understood of exports, and what would improve them",
		Long: `Say what is understood of exports: which column became what, which rows were skipped,
the experts, the dates and the bounces, and what would make the export teach more.

A file may be CSV, TSV, xlsx or JSON, gzipped or not. The flags that correct a guess
are the same for every command that reads tickets.`,
		Example: `  firsthop inspect export.csv
  firsthop inspect export.csv --column "assignee=Fixed by" --column fields.site=Office`,
		Args: needFiles,
		RunE: func(cmd *cobra.Command, paths []string) error { return runInspect(cmd, paths, o) },
	}
	o.input.register(cmd)
	choiceFlag(cmd, &o.format, "format", "for people or programs", "table", "json")
	return cmd
}

func runInspect(cmd *cobra.Command, paths []string, o inspectOptions) error {
	account, err := o.input.stream(cmd, paths, func([]ticket.Ticket) error { return nil })
	if unread, ok := errors.AsType[*export.TableError](err); ok && o.format == "table" {
		return errors.Join(err, output.File(cmd.OutOrStdout(), unread.File)) // its columns help to correct the call
	}
	if err != nil {
		return err
	}
	if o.format == "json" {
		return output.JSON(cmd.OutOrStdout(), account)
	}
	return output.Account(cmd.OutOrStdout(), account)
}
