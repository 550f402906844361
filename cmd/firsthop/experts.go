package main

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/output"
)

type expertsOptions struct {
	model, format string
	words         int
}

func newExpertsCommand() *cobra.Command {
	var o expertsOptions
	cmd := &cobra.Command{
		Use:   "experts --model FILE",
		Short: "List a model's experts, with their ticket counts and profile words",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return runExperts(cmd, o) },
	}
	modelFlag(cmd, &o.model, "the model `file`")
	cmd.Flags().IntVar(&o.words, "words", 8, "profile words to list; 0 lists all")
	choiceFlag(cmd, &o.format, "format", "for people, programs or spreadsheets", "table", "jsonl", "csv")
	return cmd
}

func runExperts(cmd *cobra.Command, o expertsOptions) error {
	if o.words < 0 {
		return fmt.Errorf("%w: --words must be 0 or more", errUsage)
	}
	model, err := firsthop.Load(o.model)
	if err != nil {
		return err
	}
	experts := slices.Clone(model.Experts())
	for i, expert := range experts {
		if o.words > 0 && o.words < len(expert.Words) {
			experts[i].Words = expert.Words[:o.words]
		}
	}
	switch o.format {
	case "table":
		return output.Table(cmd.OutOrStdout(), expertRows(experts), 1)
	case "csv":
		return output.CSV(cmd.OutOrStdout(), expertRows(experts))
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for _, expert := range experts {
		if err := output.JSON(out, expert); err != nil {
			return err
		}
	}
	return out.Flush()
}

func expertRows(experts []firsthop.Expert) [][]string {
	rows := [][]string{{"expert", "tickets", "last resolved", "words"}}
	for _, expert := range experts {
		last := ""
		if !expert.LastResolved.IsZero() {
			last = expert.LastResolved.Format(time.DateOnly)
		}
		rows = append(rows, []string{expert.Name, strconv.Itoa(expert.Tickets), last, strings.Join(expert.Words, " ")})
	}
	return rows
}
