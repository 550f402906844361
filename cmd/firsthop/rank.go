package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop"
)

type rankOptions struct {
	input   inputFlags
	request firsthop.Request
	model   string
	format  string
}

func newRankCommand() *cobra.Command {
	var o rankOptions
	cmd := &cobra.Command{
		Use:   "rank FILE --model M",
		Short: "List the experts for new tickets, best first",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(cmd *cobra.Command, paths []string) error { return runRank(cmd, paths, o) },
	}
	o.input.register(cmd)
	cmd.Flags().StringVar(&o.model, "model", "", "the model file")
	cmd.Flags().IntVar(&o.request.Top, "top", 3, "experts to list; 0 lists everyone")
	cmd.Flags().StringVar(&o.format, "format", "jsonl", "jsonl")
	return cmd
}

func runRank(cmd *cobra.Command, paths []string, o rankOptions) error {
	model, err := firsthop.Load(o.model)
	if err != nil {
		return err
	}
	tickets, err := o.input.read(cmd, paths)
	if err != nil {
		return err
	}
	out := json.NewEncoder(cmd.OutOrStdout())
	for _, t := range tickets {
		line := struct {
			ID string `json:"id"`
			firsthop.Ranking
		}{t.ID, model.Rank(t.AsFiled(), o.request)}
		if err := out.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
