package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/atomicfile"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/store"
)

func newBackupCommand() *cobra.Command {
	var flags deskFlags
	cmd := flags.command("backup FILE", "Write a whole desk to a file, or - for standard output, even while it runs", 1, runBackup)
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

func newRestoreCommand() *cobra.Command {
	flags := deskFlags{creates: true}
	var replace bool
	cmd := flags.command("restore FILE", "Fill a desk from a backup of either kind of database", 1,
		func(cmd *cobra.Command, d *desk.Desk, args []string) error {
			return runRestore(cmd, d, args[0], replace)
		})
	flags.register(cmd)
	cmd.Flags().BoolVar(&replace, "replace", false, "replace a desk that has tickets; it keeps its tokens, and those whom it forgot stay forgotten")
	return cmd
}

func runRestore(cmd *cobra.Command, d *desk.Desk, path string, replace bool) error {
	backup := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		backup = file
	}
	erase, err := d.Restore(cmd.Context(), operator, backup, replace)
	if errors.Is(err, desk.ErrConflict) {
		return fmt.Errorf("%w; add --replace to do that", err)
	} else if err != nil {
		return inFiles([]string{path}, err)
	}
	if cmd.PrintErrln("Restored."); !erase {
		return nil
	}
	cmd.PrintErrln("Erasing those who were forgotten after the backup.")
	return trainDesk(cmd, d, nil)
}
