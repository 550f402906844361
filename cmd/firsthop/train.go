package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop"
)

type trainOptions struct {
	input    inputFlags
	training firsthop.Options
	params   map[string]string
	model    string
}

func newTrainCommand() *cobra.Command {
	var o trainOptions
	cmd := &cobra.Command{
		Use:   "train FILE... --model M",
		Short: "Learn from a ticket history, and write a model",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(cmd *cobra.Command, paths []string) error { return runTrain(cmd, paths, o) },
	}
	o.input.register(cmd)
	cmd.Flags().StringVar(&o.model, "model", "", "the model file to write")
	cmd.Flags().StringVar(&o.training.Ranker, "ranker", "", "the method")
	cmd.Flags().StringVar(&o.training.Vectors, "vectors", "", "a network's word vectors")
	cmd.Flags().StringToStringVar(&o.params, "param", nil, "a ranker's parameter, as NAME=VALUE")
	cmd.Flags().Uint64Var(&o.training.Seed, "seed", 0, "fixes every random choice")
	return cmd
}

func runTrain(cmd *cobra.Command, paths []string, o trainOptions) error {
	o.training.Params = map[string]float64{}
	for name, text := range o.params {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return fmt.Errorf("%w: %s must be a number, not %q", errUsage, name, text)
		}
		o.training.Params[name] = value
	}
	history, err := o.input.readHistory(cmd, paths)
	if err != nil {
		return err
	}
	model, err := firsthop.Train(cmd.Context(), history, o.training)
	if err != nil {
		return err
	}
	return model.Save(o.model)
}
