package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/atomicfile"
	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/backtest/report"
	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/progress"
)

type backtestOptions struct {
	input          inputFlags
	training       trainingFlags
	plan           backtest.Plan
	format, report string
}

func newBacktestCommand() *cobra.Command {
	var o backtestOptions
	cmd := &cobra.Command{
		Use:   "backtest FILE...",
		Short: "Measure how well past tickets would have been routed",
		Long: "Measure how well the newest tickets of a history would have been routed, by a model\n" +
			"that knew only what came before them.\n\n" + rankersHelp(),
		Example: `  firsthop backtest export.csv --report report.html
  firsthop backtest export.csv --ranker blend,svm,cnn-att --format json
  firsthop backtest export.csv --ranker cnn-att --blocks 1 --sweep n=10,50 --sweep m=25,100`,
		Args: needFiles,
		RunE: func(cmd *cobra.Command, paths []string) error { return runBacktest(cmd, paths, o) },
	}
	o.input.register(cmd)
	o.training.register(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&o.plan.Rankers, "ranker", []string{rankers.All[0].Name}, "the methods to compare, as a `list`")
	flags.StringSliceVar(&o.plan.Vectors, "vectors", nil, "the networks' word vectors, as a `list` from "+vectorNames())
	flags.Func("sweep", "try each value of a parameter, as `NAME=V,V...`; may be repeated", func(setting string) error {
		name, values, err := parseSetting(setting)
		o.plan.Sweep = append(o.plan.Sweep, backtest.Axis{Name: name, Values: values})
		return err
	})
	choiceFlag(cmd, (*string)(&o.plan.Split), "split", "test the newest tickets, or a random tenth as the paper does", "time", "random")
	flags.BoolVar(&o.plan.Live, "live", false, "train once, then learn from each event as it happens")
	flags.IntVar(&o.plan.Blocks, "blocks", 0, "test only the newest `N` of the time split's 4 blocks")
	flags.IntVar(&o.plan.Newest, "newest", 0, "use only the newest `N` resolved tickets, and the open ones among them")
	flags.Float64Var(&o.plan.Precision, "precision", backtest.DefaultPrecision, "the precision at which tickets count as safe to assign")
	flags.StringVar(&o.report, "report", "", "also write a web page to this `file`")
	choiceFlag(cmd, &o.format, "format", "for people or programs", "table", "json")
	return cmd
}

func runBacktest(cmd *cobra.Command, paths []string, o backtestOptions) error {
	o.plan.Options = o.training.options
	if o.plan.Precision == 0 {
		return fmt.Errorf("%w: precision must be above 0 and at most 1", errUsage)
	}
	if err := cmp.Or(o.plan.Check(), o.training.checkVectors(o.plan.Vectors...)); err != nil {
		return err
	}
	wantsReport := cmd.Flags().Changed("report")
	if wantsReport {
		if err := checkOutput("report", o.report, paths, isWebPage); err != nil {
			return err
		}
	}
	history, err := o.input.readHistory(cmd, paths)
	if err != nil {
		return err
	}
	meter := progress.New(cmd.ErrOrStderr())
	o.plan.Options.Progress = meter.Report
	study, err := backtest.Run(cmd.Context(), history, o.plan)
	meter.Clear()
	if errors.Is(err, backtest.ErrUntestable) {
		return inFiles(paths, err)
	} else if err != nil {
		return err
	}

	analysis := study.Analyse()
	if o.format == "json" {
		err = output.JSON(cmd.OutOrStdout(), study)
	} else {
		err = report.Text(cmd.OutOrStdout(), analysis)
	}
	if err != nil || !wantsReport {
		return err
	}
	if err := atomicfile.Write(o.report, func(w io.Writer) error { return report.Page(w, fileNames(paths, filepath.Base), analysis) }); err != nil {
		return err
	}
	cmd.PrintErrf("Wrote %s: open it in a browser.\n", output.Line(o.report))
	return nil
}
