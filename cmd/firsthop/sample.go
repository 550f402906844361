package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

func newSampleCommand() *cobra.Command {
	var o sample.Options
	cmd := &cobra.Command{
		Use:   "sample",
		Short: "Print the history of a made-up IT desk",
		Long: `Print the history of a made-up IT desk as JSON Lines, to try firsthop or to time it.
Accuracy on made-up tickets says nothing about a real desk.`,
		Example: "  firsthop sample --tickets 20000 > history.jsonl",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runSample(cmd, o) },
	}
	cmd.Flags().IntVar(&o.Tickets, "tickets", sample.DefaultTickets, "tickets to make up")
	cmd.Flags().IntVar(&o.Experts, "experts", sample.DefaultExperts, "people who work at the desk at some time")
	cmd.Flags().Uint64Var(&o.Seed, "seed", 0, "another seed gives another desk")
	return cmd
}

func runSample(cmd *cobra.Command, o sample.Options) error {
	if o.Tickets < 1 || o.Experts < 1 || o.Experts > sample.MaxExperts {
		return fmt.Errorf("%w: --tickets must be at least 1, and --experts from 1 to %d", errUsage, sample.MaxExperts)
	}
	write, batch := export.LineWriter(cmd.OutOrStdout()), make([]ticket.Ticket, 0, 256)
	for t := range sample.New(o).Tickets() {
		if batch = append(batch, t); len(batch) < cap(batch) {
			continue
		}
		if err := cmp.Or(cmd.Context().Err(), write(batch)); err != nil {
			return err
		}
		batch = batch[:0]
	}
	if err := write(batch); err != nil {
		return err
	}
	cmd.PrintErrf("Made up %d tickets. None of them, and none of their people, is real.\n", o.Tickets)
	return nil
}
