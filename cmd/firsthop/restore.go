package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/store"
)

func newRestoreCommand() *cobra.Command {
	flags := deskFlags{creates: true}
	var how desk.Restoring
	var newer string
	cmd := flags.command("restore FILE", "Fill a desk from a backup of either kind of database",
		func(cmd *cobra.Command, d *desk.Desk, args []string) (err error) {
			if newer != "" {
				if how.Newer, err = documentsAt(cmd.Context(), newer); err != nil {
					return fmt.Errorf("--newer: %w", err)
				}
			}
			return runRestore(cmd, d, args[0], how)
		})
	cmd.Long = `Fill a desk from a backup of either kind of database.
Nobody who was forgotten since the backup comes back, and no token that was revoked. The backup's own
desk tells which: the one that is replaced, the folder that the backup came from, or --newer.`
	cmd.Example = "  firsthop backup desk.backup\n  firsthop restore desk.backup --data restored"
	cmd.PreRunE = func(_ *cobra.Command, args []string) error { return checkBackup(args[0]) }
	flags.register(cmd)
	cmd.Flags().BoolVar(&how.Replace, "replace", false, "replace a desk that has tickets; it keeps its tokens")
	cmd.Flags().StringVar(&newer, "newer", "", "the newest `state` of the backup's desk: its folder, its PostgreSQL URL, or its last backup")
	cmd.Flags().BoolVar(&how.AsIs, "as-is", false, "restore although the backup's desk is lost; forget and revoke again what came after the backup")
	return cmd
}

// checkBackup comes before the desk is opened, so that a wrong file leaves no empty desk to be taken for the restored one.
func checkBackup(path string) error {
	if info, err := os.Stat(path); path == "-" || err == nil && !info.Mode().IsRegular() { // a pipe can be read only once
		return nil
	}
	_, err := backupDocuments(path)
	if errors.Is(err, store.ErrNotBackup) {
		return inFiles([]string{path}, err)
	}
	return err
}

func runRestore(cmd *cobra.Command, d *desk.Desk, path string, how desk.Restoring) error {
	var erase bool
	err := withFile(cmd, path, func(backup io.Reader) (err error) {
		erase, err = d.Restore(cmd.Context(), operator, backup, how)
		return err
	})
	switch {
	case errors.Is(err, desk.ErrConflict):
		return fmt.Errorf("%w; add --replace to do that", err)
	case errors.Is(err, desk.ErrUnvouched):
		return fmt.Errorf("%w; name its folder, URL or last backup with --newer, or add --as-is if nothing newer is left", err)
	case err != nil:
		return err
	}
	if cmd.PrintErrln("Restored."); !erase {
		return nil
	}
	cmd.PrintErrln("Erasing those who were forgotten after the backup.")
	return trainDesk(cmd, d, nil)
}

// documentsAt reads a desk on PostgreSQL or in a folder, or a backup.
func documentsAt(ctx context.Context, place string) (store.Documents, error) {
	if strings.Contains(place, "://") {
		return store.PeekDocuments(ctx, store.Location{URL: place})
	} else if info, err := os.Stat(place); err == nil && info.IsDir() {
		return store.PeekDocuments(ctx, store.Location{Folder: place})
	}
	return backupDocuments(place)
}

func backupDocuments(path string) (store.Documents, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	backup, err := store.ReadBackup(file)
	if err != nil {
		return nil, err
	}
	return backup.Documents, nil
}
