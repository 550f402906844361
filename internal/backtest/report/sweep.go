package report

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/output"
)

// lineStyles is the number of colours in the style sheet.
const lineStyles = 6

// figure is something that a sweep is judged by.
type figure struct {
	name  string
	of    func(backtest.Summary) backtest.Estimate
	label func(float64) string
}

// sweepCharts draws p@1 and MSTR along each swept parameter.
func sweepCharts(a *backtest.Analysis) []chart {
	figures := []figure{
		{"p@1", func(s backtest.Summary) backtest.Estimate { return s.P1.Estimate() }, output.Percent},
		{"MSTR", func(s backtest.Summary) backtest.Estimate { return s.MSTR }, func(v float64) string { return fmt.Sprintf("%.4g", v) }},
	}
	var charts []chart
	for _, swept := range a.Sweep {
		for _, f := range figures {
			charts = append(charts, sweepChart(a.Systems, swept, f))
		}
	}
	return charts
}

// sweepChart has a line for each combination of the other settings.
func sweepChart(systems []backtest.Summary, swept backtest.Axis, f figure) chart {
	values := slices.Compact(slices.Sorted(slices.Values(swept.Values)))
	c := chart{Title: f.name + " by " + swept.Name}
	low, high := math.Inf(1), math.Inf(-1)
	for _, system := range systems {
		value, has := system.Swept[swept.Name]
		if !has {
			continue
		}
		others := system.System
		others.Swept = maps.Clone(system.Swept)
		delete(others.Swept, swept.Name)
		line := slices.IndexFunc(c.Series, func(s series) bool { return s.Name == others.Name() })
		if line < 0 {
			line = len(c.Series)
			c.Series = append(c.Series, series{Name: others.Name(), Style: fmt.Sprintf("line%d", line%lineStyles), Dots: true})
		}
		y := f.of(system)
		c.Series[line].Points = append(c.Series[line].Points, point{float64(slices.Index(values, value)), y, system.Name() + ": " + f.label(y.Value)})
		low, high = min(low, y.Low), max(high, y.High) // a scale as wide as the noise does not magnify it
	}
	c.Series[0].Band = len(c.Series) == 1
	c.X = stepAxis(swept.Name, len(values), 10, func(i int) string { return fmt.Sprintf("%g", values[i]) })
	c.Y = roundAxis(f.name, low, high, f.label)
	return c
}
