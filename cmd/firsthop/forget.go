package main

import (
	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
)

func newForgetCommand() *cobra.Command {
	var flags deskFlags
	cmd := flags.command("forget PERSON", "Remove a person from a desk's tickets, decisions and models, for good", 1, runForget)
	cmd.Long = `Remove a person from a desk's tickets, decisions and models, for good. The desk may be running.
Their name and roster aliases are erased wherever they stand as whole words, now and in all later
tickets and imports. Give them aliases first for other spellings, such as a mail address.`
	flags.register(cmd)
	return cmd
}

func runForget(cmd *cobra.Command, d *desk.Desk, args []string) error {
	found, err := d.Forget(cmd.Context(), operator, args[0])
	if err != nil {
		return err
	}
	if err := trainDesk(cmd, d, nil); err != nil {
		return err
	}
	if !found {
		cmd.PrintErrln("No ticket or roster entry had that name: check its spelling. It is kept out from now on.")
		return nil
	}
	cmd.PrintErrln("Forgotten. Backups from before now still hold the name.")
	return nil
}
