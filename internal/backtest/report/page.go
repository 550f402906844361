// Package report shows a back-test's analysis, as text or as a web page. It works nothing out itself.
package report

import (
	"bufio"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"sync"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/ticket"
)

//go:embed templates
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"percent":  func(r backtest.Rate) string { return output.Percent(r.Value()) },
		"share":    output.Percent,
		"fine":     finePercent,
		"number":   output.Number,
		"count":    output.Count,
		"name":     func(name string) string { return output.Excerpt(name, 60) },
		"headline": func(t *ticket.Ticket) string { return output.Excerpt(cmp.Or(t.Title, t.Description, "(no text)"), 110) },
		"system":   systemName,
		"scope":    scope,
		"duel":     func(label string, d backtest.Duel) labelled[backtest.Duel] { return labelled[backtest.Duel]{label, d} },
		"groups": func(label string, g []backtest.Group) labelled[[]backtest.Group] {
			return labelled[[]backtest.Group]{label, g}
		},
	}).ParseFS(files, "templates/*"))
})

// labelled passes two things to a template.
type labelled[T any] struct {
	Label string
	It    T
}

func finePercent(share float64) string { return fmt.Sprintf("%.1f%%", 100*thousandths(share)) }

// thousandths rounds as people do, so that the terminal and the page agree on a half.
func thousandths(share float64) float64 { return math.Round(1000*share) / 1000 }

type page struct {
	*backtest.Analysis
	Source                                                     string
	CoverageChart, CalibrationChart, TimeChart, ShortlistChart chart
	SweepCharts                                                []chart
}

// Page writes one HTML page that needs no other file and runs no script. source names the history.
func Page(w io.Writer, source string, a *backtest.Analysis) error {
	out := bufio.NewWriter(w)
	err := templates().ExecuteTemplate(out, "page.html", page{
		Analysis: a, Source: output.Excerpt(source, 120),
		CoverageChart: coverageChart(a), CalibrationChart: calibrationChart(a),
		TimeChart: timeChart(a), ShortlistChart: shortlistChart(a), SweepCharts: sweepCharts(a),
	})
	return cmp.Or(err, out.Flush())
}
