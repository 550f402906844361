package main

import (
	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
)

type rulesFile struct {
	Rules []dispatch.Rule `json:"rules"`
}

func newRulesCommand() *cobra.Command {
	var flags deskFlags
	cmd := group("rules", "Show or set the rules that pin or exclude experts",
		flags.command("show", "Print the rules as YAML", 0, func(cmd *cobra.Command, d *desk.Desk, _ []string) error {
			rules, err := d.Rules(operator)
			return printYAML(cmd, rulesFile{rules}, err)
		}),
		flags.command("set FILE", "Replace the rules with a YAML file, or - for standard input", 1, func(cmd *cobra.Command, d *desk.Desk, args []string) error {
			var file rulesFile
			if err := readYAML(cmd, args[0], &file); err != nil {
				return err
			}
			return d.SetRules(cmd.Context(), operator, file.Rules)
		}))
	flags.register(cmd)
	return cmd
}
