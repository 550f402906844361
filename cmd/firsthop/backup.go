package main

import (
	"bytes"
	"io"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/atomicfile"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/store"
)

func newBackupCommand() *cobra.Command {
	var flags deskFlags
	cmd := flags.command("backup FILE", "Write a whole desk to a file, or - for standard output, even while it runs", runBackup)
	cmd.Long = cmd.Short + ".\nThe backup holds the tickets, models, roster, rules and tokens, but not the configuration file. It is not encrypted."
	cmd.Example = "  firsthop backup desk.backup"
	flags.register(cmd)
	return cmd
}

func runBackup(cmd *cobra.Command, d *desk.Desk, args []string) error {
	write := func(w io.Writer) error { return d.Backup(cmd.Context(), operator, w) }
	if args[0] == "-" {
		return write(cmd.OutOrStdout())
	}
	if err := checkOutput("backup", args[0], nil, func(start []byte) bool { return bytes.Contains(start, []byte(store.BackupMark)) }); err != nil {
		return err
	}
	if err := atomicfile.Write(args[0], write); err != nil {
		return err
	}
	cmd.PrintErrf("Wrote %s.\n", output.Line(args[0]))
	return nil
}
