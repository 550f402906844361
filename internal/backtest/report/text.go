package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/output"
)

// column is one figure of the table. It is shown if any system has it.
type column struct {
	title string
	cell  func(backtest.Summary) string
}

const absent = "-"

func share(r backtest.Rate) string {
	if r.Of == 0 {
		return absent
	}
	return fmt.Sprintf("%.3f", thousandths(r.Value()))
}

// Text writes the table of figures and the verdict, for a terminal.
func Text(w io.Writer, a *backtest.Analysis) error {
	columns := []column{
		{"ranker", systemName},
		{"p@1", func(s backtest.Summary) string { return share(s.P1) }},
		{"p@3", func(s backtest.Summary) string { return share(s.P3) }},
		{"p@5", func(s backtest.Summary) string { return share(s.P5) }},
		{"MSTR", func(s backtest.Summary) string { return fmt.Sprintf("%.2f", s.MSTR.Value) }},
		{"auto@80", func(s backtest.Summary) string { return fmt.Sprintf("%.3f", s.Auto80) }},
		{"assigned", func(s backtest.Summary) string { return share(s.Assigned) }},
		{"precision", func(s backtest.Summary) string { return share(s.Precision) }},
		{"rerouted", func(s backtest.Summary) string { return share(s.Bounce.Model) }},
		{"next name", func(s backtest.Summary) string { return share(s.Bounce.Rival) }},
		{"train s", func(s backtest.Summary) string { return fmt.Sprintf("%.1f", s.TrainSeconds) }},
		{"rank s", func(s backtest.Summary) string { return fmt.Sprintf("%.2f", s.RankSeconds) }},
	}
	notes := map[string]string{
		"MSTR":     "p@k: the resolver is among the first k. MSTR: their mean place in the list.",
		"auto@80":  "auto@80: the most that could be assigned at 80% precision, with hindsight.",
		"assigned": fmt.Sprintf("assigned, precision: what a threshold for %.4g%%, chosen from the history alone, really gave.", 100*a.Scope.Precision),
		"rerouted": fmt.Sprintf("rerouted, next name: p@1 after the first bounce (%s), ranking again or going down the first list.",
			output.Count(a.Chosen.Bounce.Model.Of, "ticket")),
	}
	rows := make([][]string, 1+len(a.Systems))
	var right []int
	var legend bytes.Buffer
	for _, c := range columns {
		if !slices.ContainsFunc(a.Systems, func(s backtest.Summary) bool { return c.cell(s) != absent }) {
			continue
		}
		right, rows[0] = append(right, len(rows[0])), append(rows[0], c.title)
		for i, system := range a.Systems {
			rows[i+1] = append(rows[i+1], c.cell(system))
		}
		if note, has := notes[c.title]; has {
			fmt.Fprintln(&legend, note)
		}
	}
	var table bytes.Buffer
	if err := output.Table(&table, rows, right[1:]...); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "%s\n\n%s\n%s\n%s:\n%s.\n", scope(a.Scope), &table, &legend, a.Verdict.Headline, a.Verdict.Reason)
	return err
}

func systemName(s backtest.Summary) string {
	if s.Live {
		return s.Name() + " (live)"
	}
	return s.Name()
}

// scope says in a sentence what was tested.
func scope(s backtest.Scope) string {
	tested, all := output.Number(s.Tested), output.Count(s.Resolved, "resolved ticket")
	switch {
	case s.Split == backtest.AtRandom:
		return fmt.Sprintf("Tested on a random %s of %s.", tested, all)
	case s.From.IsZero():
		return fmt.Sprintf("Tested on %s of %s. They have no dates, so they were shuffled, which may flatter the figures.", tested, all)
	}
	return fmt.Sprintf("Tested on the newest %s of %s, filed from %s to %s.", tested, all, day(s.From), day(s.To))
}

func day(t time.Time) string { return t.Format("2 Jan 2006") }
