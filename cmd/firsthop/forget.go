package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
)

func newForgetCommand() *cobra.Command {
	var flags deskFlags
	var yes bool
	cmd := flags.command("forget PERSON", "Remove a person from a desk's tickets, decisions and models, for good",
		func(cmd *cobra.Command, d *desk.Desk, args []string) error { return runForget(cmd, d, args[0], yes) })
	cmd.Long = `Remove a person from a desk's tickets, decisions and models, for good. The desk may be running.
Their name and roster aliases are erased wherever they stand as whole words, now and in all later
tickets and imports. Give them aliases first for other spellings, such as a mail address.`
	flags.register(cmd)
	cmd.Flags().BoolVar(&yes, "yes", false, "also take a name that is no expert, reporter or roster entry")
	return cmd
}

func runForget(cmd *cobra.Command, d *desk.Desk, name string, yes bool) error {
	if err := d.Forget(cmd.Context(), operator, name, yes); errors.Is(err, desk.ErrNotFound) {
		return fmt.Errorf("%w, or add --yes to erase these words everywhere, for good", err)
	} else if err != nil {
		return err
	}
	if err := trainDesk(cmd, d, nil); err != nil {
		return err
	}
	cmd.PrintErrln("Forgotten. Backups from before now still hold the name.")
	return nil
}
