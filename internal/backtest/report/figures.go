package report

import (
	"fmt"
	"html/template"
	"strings"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/output"
)

// Figures are the report's charts for another page, whose style sheet colours them.
type Figures struct {
	Scope                                  string
	Coverage, Calibration, Time, Shortlist template.HTML
}

// Draw draws an analysis.
func Draw(a *backtest.Analysis) Figures {
	return Figures{scope(a.Scope), coverageChart(a).html(), calibrationChart(a).html(), timeChart(a).html(), shortlistChart(a).html()}
}

// Trend is a chart over consecutive periods.
type Trend struct {
	Title string
	// Periods holds their labels.
	Periods []string
	Lines   []Line
	// IsMean says that the values are means of at least 1, and not shares.
	IsMean bool
}

// Line has a rate for each period, where one of no tickets leaves a gap. Style names a class.
type Line struct {
	Name, Style string
	Values      []backtest.Rate
}

// Draw draws the trend. It gives nothing if no line has a value.
func (t Trend) Draw() template.HTML {
	c := chart{Title: t.Title, X: stepAxis("Periods of equally many tickets", len(t.Periods), 3, func(i int) string { return t.Periods[i] }), Y: percentAxis(t.Title)}
	label, highest := output.Percent, 1.5
	if t.IsMean {
		label = func(v float64) string { return fmt.Sprintf("%.3g", v) }
	}
	for _, line := range t.Lines {
		s := series{Name: line.Name, Style: line.Style, Dots: true}
		for i, r := range line.Values {
			if highest = max(highest, r.Value()); r.Of > 0 {
				tip := fmt.Sprintf("%s: %s, on %s", t.Periods[i], label(r.Value()), output.Count(r.Of, "ticket"))
				s.Points = append(s.Points, point{float64(i), backtest.Estimate{Value: r.Value()}, tip})
			}
		}
		if s.Points != nil {
			c.Series = append(c.Series, s)
		}
	}
	if t.IsMean {
		c.Y = roundAxis(t.Title, 1, highest, label)
	}
	if c.Series == nil {
		return ""
	}
	return c.html()
}

func (c chart) html() template.HTML {
	var drawn strings.Builder
	if err := templates().ExecuteTemplate(&drawn, "chart", c); err != nil {
		panic(err) // the template is fixed, and a builder never fails
	}
	return template.HTML(drawn.String())
}
