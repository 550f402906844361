package main

import (
	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/output"
)

func newConvertCommand() *cobra.Command {
	var input inputFlags
	cmd := &cobra.Command{
		Use:   "convert FILE...",
		Short: "Print the tickets of exports as JSON Lines",
		Example: `  firsthop convert january.csv february.csv > tickets.jsonl
  firsthop convert incident.xlsx metric_instance.csv --expert group`,
		Args: needFiles,
		RunE: func(cmd *cobra.Command, paths []string) error { return runConvert(cmd, paths, &input) },
	}
	input.register(cmd)
	return cmd
}

func runConvert(cmd *cobra.Command, paths []string, input *inputFlags) error {
	account, err := input.stream(cmd, paths, export.LineWriter(cmd.OutOrStdout()))
	if err != nil {
		return err
	}
	cmd.PrintErr(output.ShortAccount(account))
	return nil
}
