package main

import (
	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/output"
)

type rulesFile struct {
	Rules []dispatch.Rule `json:"rules"`
}

const rulesExample = `  rules:
    - {name: payroll, words: [payslip, salary], pin: HR}
    - {name: not in Lyon, type: Hardware, fields: {site: Lyon}, exclude: [bo]}
`

func newRulesCommand() *cobra.Command {
	var flags deskFlags
	set := flags.command("set FILE", "Replace the rules with a YAML file, or - for standard input", runRulesSet)
	set.Long = set.Short + ".\nA rule holds if all its conditions do; of its words, any one is enough. For example:\n\n" + rulesExample
	set.Example = "  firsthop rules show > rules.yaml   # then edit it\n  firsthop rules set rules.yaml"
	cmd := group("rules", "Show or set the rules that pin or exclude experts", set, flags.command("show", "Print the rules as YAML", runRulesShow))
	flags.register(cmd)
	return cmd
}

func runRulesShow(cmd *cobra.Command, d *desk.Desk, _ []string) error {
	rules, err := d.Rules(operator)
	if err != nil {
		return err
	}
	return printYAML(cmd, rulesFile{rules})
}

func runRulesSet(cmd *cobra.Command, d *desk.Desk, args []string) error {
	var file rulesFile
	if err := readYAML(cmd, args[0], &file); err != nil {
		return err
	}
	if err := d.SetRules(cmd.Context(), operator, file.Rules); err != nil {
		return err
	}
	cmd.PrintErrf("The desk now has %s.\n", output.Count(len(file.Rules), "rule"))
	return nil
}
