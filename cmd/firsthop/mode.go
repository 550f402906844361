package main

import (
	"context"
	"fmt"
	"maps"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
)

func newModeCommand() *cobra.Command {
	var flags deskFlags
	var team string
	cmd := &cobra.Command{
		Use:   "mode [suggest|auto|paused]",
		Short: "Show or set how far a desk goes by itself",
		Long: `Show or set how far a desk goes by itself. A running desk obeys at once.

  suggest  ranks each ticket, and leaves it to a person; a new desk starts so
  auto     assigns the tickets that it is sure enough of, and suggests for the rest
  paused   does neither, and stops time-outs and escalations`,
		Example:   "  firsthop mode auto\n  firsthop mode suggest --team Network",
		ValidArgs: []string{"suggest", "auto", "paused"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.with(cmd, func(_ context.Context, d *desk.Desk) error { return runMode(cmd, d, team, args) })
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&team, "team", "", "show or set the mode of this `team` alone")
	return cmd
}

func runMode(cmd *cobra.Command, d *desk.Desk, team string, args []string) error {
	policy, err := d.Policy(operator)
	switch {
	case err != nil:
		return err
	case len(args) == 0:
		inEffect := dispatch.Setup{Policy: policy, Directory: d.Directory()}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), inEffect.ModeOf(team))
		return err
	case team == "":
		return d.SetPolicy(cmd.Context(), operator, map[string]any{"mode": args[0]})
	}
	modes := map[string]dispatch.Mode{}
	maps.Copy(modes, policy.TeamModes)
	maps.DeleteFunc(modes, func(name string, _ dispatch.Mode) bool { return dispatch.Key(name) == dispatch.Key(team) })
	modes[team] = dispatch.Mode(args[0])
	return d.SetPolicy(cmd.Context(), operator, map[string]any{"team_modes": modes})
}
