package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/output"
)

func newUndoCommand() *cobra.Command {
	var flags deskFlags
	var since string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "undo --since SPAN",
		Short: "Take back firsthop's recent assignments in the trackers, where nobody has touched them",
		Long: `Take back firsthop's recent assignments in the trackers, where nobody has touched them.
The tickets then wait for a dispatcher, and notes stay. The desk may be running, and goes on
assigning new tickets: stop that first with "firsthop mode suggest".`,
		Example: "  firsthop undo --since 1h --config firsthop.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var span dispatch.Duration
			if span.UnmarshalText([]byte(since)) != nil || span == 0 {
				return fmt.Errorf("%w: --since takes a span of time such as 15m, 4h or 2d", errUsage)
			}
			return withHub(cmd, &flags, func(hub *connect.Hub) error { return runUndo(cmd, hub, time.Now().Add(-time.Duration(span)), dryRun) })
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&since, "since", "", "how far back to go, as a `span` such as 1h")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only list what would be taken back")
	return cmd
}

func runUndo(cmd *cobra.Command, hub *connect.Hub, since time.Time, dryRun bool) error {
	verb := map[bool]string{false: "taken back", true: "would be taken back"}[dryRun]
	undone, left, failed := 0, 0, 0
	err := hub.Undo(cmd.Context(), operator, since, dryRun, func(u connect.Undone) {
		fate, count := verb, &undone
		if u.Err != nil {
			fate, count = "failed: "+u.Err.Error(), &failed
		} else if u.Left != "" {
			fate, count = "left: "+u.Left, &left
		}
		*count++
		fmt.Fprintln(cmd.OutOrStdout(), output.Line(fmt.Sprintf("%s  %s  %s", u.Ticket, u.Expert, fate)))
	})
	if err != nil {
		return err
	}
	if cmd.PrintErrf("%s %s, %d left.\n", output.Count(undone, "assignment"), verb, left); failed > 0 {
		return errors.New(output.Count(failed, "ticket") + " failed; it is safe to run undo again")
	}
	return nil
}
