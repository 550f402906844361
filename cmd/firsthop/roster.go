package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
)

func newRosterCommand() *cobra.Command {
	var flags deskFlags
	cmd := group("roster", "Show or set a desk's teams, people and rotas",
		flags.command("show", "Print the roster as YAML", 0, func(cmd *cobra.Command, d *desk.Desk, _ []string) error {
			roster, err := d.Roster(operator)
			return printYAML(cmd, roster, err)
		}),
		flags.command("set FILE", "Replace the roster with a YAML file, or - for standard input", 1, func(cmd *cobra.Command, d *desk.Desk, args []string) error {
			var roster dispatch.Roster
			if err := readYAML(cmd, args[0], &roster); err != nil {
				return err
			}
			return d.SetRoster(cmd.Context(), operator, roster)
		}),
		flags.command("rota TEAM FILE", "Set who is on call for a team, from an iCalendar file", 2, func(cmd *cobra.Command, d *desk.Desk, args []string) error {
			calendar, err := readWhole(cmd, args[1])
			if err != nil {
				return err
			}
			return d.SetRota(cmd.Context(), operator, args[0], string(calendar))
		}),
		flags.command("no-rota TEAM", "Take a team's rota away", 1, func(cmd *cobra.Command, d *desk.Desk, args []string) error {
			return d.DeleteRota(cmd.Context(), operator, args[0])
		}))
	flags.register(cmd)
	return cmd
}

func printYAML(cmd *cobra.Command, v any, err error) error {
	if err != nil {
		return err
	}
	text, err := config.Encode(v)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(text)
	}
	return err
}

func readYAML(cmd *cobra.Command, path string, v any) error {
	text, err := readWhole(cmd, path)
	if err != nil {
		return err
	}
	if err := config.Decode(text, v); err != nil {
		return inFiles([]string{path}, err)
	}
	return nil
}

func readWhole(cmd *cobra.Command, path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(cmd.InOrStdin())
	}
	return os.ReadFile(path)
}
