package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/progress"
	"github.com/firsthop/firsthop/ticket"
)

type rankOptions struct {
	input         inputFlags
	request       firsthop.Request
	model, format string
	precision     float64
	// text and typed make up the ticket that --text gives.
	text  string
	typed ticket.Ticket
}

func newRankCommand() *cobra.Command {
	var o rankOptions
	cmd := &cobra.Command{
		Use:   "rank (FILE... | --text TEXT) --model FILE",
		Short: "List the experts for new tickets, best first",
		Long: `List the experts for new tickets, best first. An open ticket that has a route is ranked
as after a bounce: who should have it next. Any other is ranked as it was filed.`,
		Example: `  firsthop rank --model desk.firsthop --text "VPN drops every few minutes" --explain
  firsthop rank new.csv --model desk.firsthop --precision 0.8 --format csv > routed.csv`,
		RunE: func(cmd *cobra.Command, paths []string) error { return runRank(cmd, paths, o) },
	}
	o.input.register(cmd)
	modelFlag(cmd, &o.model, "the model `file`")
	cmd.Flags().StringVar(&o.text, "text", "", "rank this text instead of a file; its first line is the title")
	cmd.Flags().StringVar(&o.typed.Type, "type", "", "the type of the --text ticket")
	cmd.Flags().StringVar(&o.typed.Reporter, "reporter", "", "the reporter of the --text ticket")
	cmd.Flags().IntVar(&o.request.Top, "top", 3, "experts to list; 0 lists everyone")
	cmd.Flags().BoolVar(&o.request.Explain, "explain", false, "give each expert's reasons")
	cmd.Flags().Float64Var(&o.precision, "precision", 0, "mark the tickets that are safe to assign at this precision, such as 0.8")
	choiceFlag(cmd, &o.format, "format", "for people, programs or spreadsheets", "table", "jsonl", "csv")
	return cmd
}

func runRank(cmd *cobra.Command, paths []string, o rankOptions) error {
	typed, marked := cmd.Flags().Changed("text"), cmd.Flags().Changed("precision")
	switch {
	case typed == (len(paths) > 0):
		return fmt.Errorf("%w: give either files of tickets (- for standard input) or --text", errUsage)
	case !typed && isProse(paths[0]):
		return fmt.Errorf("%w: there is no file %q; to rank these words, put --text before them", errUsage, paths[0])
	case !typed && o.typed.Type+o.typed.Reporter != "":
		return fmt.Errorf("%w: --type and --reporter go with --text", errUsage)
	case o.request.Top < 0:
		return fmt.Errorf("%w: --top must be 0 or more", errUsage)
	}
	model, err := firsthop.Load(o.model)
	if err != nil {
		return err
	}
	var threshold float64
	if marked {
		if threshold, err = model.Threshold(o.precision); errors.Is(err, errors.ErrUnsupported) {
			return fmt.Errorf("%w: ranker %s does not measure its precision, so --precision cannot work with it", errUsage, model.Ranker())
		} else if err != nil {
			return err
		}
	}
	tickets, err := o.tickets(cmd, paths)
	if err != nil {
		return err
	}

	var safeCount atomic.Int64
	answer := func(i int) output.Answer {
		answer := output.Answer{Ticket: tickets[i].AsAsked()}
		if answer.Ranking = model.Rank(answer.Ticket, o.request); marked {
			if answer.Safe = new(answer.Ranking.Safe(threshold)); *answer.Safe {
				safeCount.Add(1)
			}
		}
		return answer
	}
	formats := map[string]output.Format{"table": output.Listing(), "jsonl": output.JSONLines(), "csv": output.Sheet(marked, o.request.Explain)}
	meter := progress.New(cmd.ErrOrStderr())
	var report learn.Progress
	if progress.Columns(cmd.OutOrStdout()) == 0 { // on a terminal, the answers are the progress
		report = meter.Report
	}
	err = output.Answers(cmd.Context(), cmd.OutOrStdout(), formats[o.format], len(tickets), answer, report)
	meter.Clear()
	switch {
	case err != nil || !marked:
	case threshold > 1:
		cmd.PrintErrf("Nothing is safe to assign: the model never reached %.4g%% precision on its history.\n", 100*o.precision)
	case !typed:
		cmd.PrintErrf("Safe to assign at %.4g%% precision: %s of %s.\n",
			100*o.precision, output.Number(int(safeCount.Load())), output.Count(len(tickets), "ticket"))
	}
	return err
}

func (o rankOptions) tickets(cmd *cobra.Command, paths []string) ([]ticket.Ticket, error) {
	if len(paths) > 0 {
		return o.input.read(cmd, paths)
	}
	o.typed.Title, o.typed.Description, _ = strings.Cut(strings.TrimSpace(o.text), "\n")
	return []ticket.Ticket{o.typed}, nil
}

// isProse tells a ticket's text that was typed where a file's name belongs.
func isProse(argument string) bool {
	_, err := os.Stat(argument)
	return err != nil && strings.Contains(argument, " ") && filepath.Ext(argument) == ""
}
