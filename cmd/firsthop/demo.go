package main

import (
	"bytes"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

const madeUp = "Making up an IT desk. None of these tickets and people is real."

func newDemoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Train on a made-up desk, and route a few tickets",
		Long:  "Train on a made-up IT desk, and route a few tickets. Nothing is downloaded or written.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runDemo(cmd) },
	}
}

func runDemo(cmd *cobra.Command) error {
	const precision = 0.8
	cmd.PrintErrln(madeUp)
	model, err := trainModel(cmd, sample.History(sample.Options{}), firsthop.Options{})
	if err != nil {
		return err
	}
	threshold, err := model.Threshold(precision)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	var ranking firsthop.Ranking
	for _, scene := range sample.Scenes() {
		if scene.Bounced {
			scene.Ticket.Route = []ticket.Hop{{Expert: ranking.Experts[0].Expert}}
		}
		ranking = model.Rank(scene.Ticket, firsthop.Request{Top: 3, Explain: scene.Explain})
		for i := 1; i < len(ranking.Experts); i++ {
			ranking.Experts[i].Reasons = nil // the first choice's are enough to read
		}
		fmt.Fprintf(&out, "# %s\n", scene.Caption)
		answer := output.Answer{Ticket: scene.Ticket, Ranking: ranking, Safe: new(ranking.Safe(threshold))}
		if err := output.Listing().Answer(&out, answer); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), `
%sTo see how well it would do at your desk, export your tickets and run
  firsthop backtest FILE --report report.html
`, &out)
	return err
}
