package main

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/progress"
	"github.com/firsthop/firsthop/ticket"
)

type trainOptions struct {
	input    inputFlags
	training trainingFlags
	model    string
}

func newTrainCommand() *cobra.Command {
	var o trainOptions
	cmd := &cobra.Command{
		Use:   "train FILE... --model FILE",
		Short: "Learn from a ticket history, and write a model",
		Long: "Learn from a ticket history, and write a model. An existing model is replaced only\n" +
			"once the new one is complete.\n\n" + rankersHelp(),
		Example: `  firsthop train export.csv --model desk.firsthop
  firsthop train export.csv --model desk.firsthop --ranker cnn-att --param epochs=4`,
		Args: needFiles,
		RunE: func(cmd *cobra.Command, paths []string) error { return runTrain(cmd, paths, o) },
	}
	o.input.register(cmd)
	o.training.register(cmd)
	modelFlag(cmd, &o.model, "the model `file` to write")
	cmd.Flags().StringVar(&o.training.options.Ranker, "ranker", rankers.All[0].Name, "the method")
	cmd.Flags().StringVar(&o.training.options.Vectors, "vectors", "", "a network's word vectors, one of "+vectorNames())
	return cmd
}

func runTrain(cmd *cobra.Command, paths []string, o trainOptions) error {
	options := o.training.options
	if err := cmp.Or(firsthop.Check(options), o.training.checkVectors(options.Vectors), checkOutput("model", o.model, paths, isModel)); err != nil {
		return err
	}
	history, err := o.input.readHistory(cmd, paths)
	if err != nil {
		return err
	}
	model, err := trainModel(cmd, history, options)
	if errors.Is(err, firsthop.ErrNoResolved) {
		return inFiles(paths, err)
	} else if err != nil {
		return err
	}
	if err := model.Save(o.model); err != nil {
		return err
	}
	cmd.PrintErrf("Wrote %s.\n", output.Line(o.model))
	return nil
}

// trainModel shows its progress, and then what was learned.
func trainModel(cmd *cobra.Command, history []ticket.Ticket, options firsthop.Options) (*firsthop.Model, error) {
	meter, began := progress.New(cmd.ErrOrStderr()), time.Now()
	options.Progress = meter.Report
	resolved := len(ticket.Resolutions(history))
	model, err := firsthop.Train(cmd.Context(), history, options)
	meter.Clear()
	if err = cmp.Or(err, cmd.Context().Err()); err != nil {
		return nil, err
	}
	cmd.PrintErrf("Trained %s on %s in %.1f s; it knows %s.\n", model.Ranker(),
		output.Count(resolved, "resolved ticket"), time.Since(began).Seconds(), output.Count(len(model.Experts()), "expert"))
	return model, nil
}
