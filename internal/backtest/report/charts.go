package report

import (
	"fmt"
	"strconv"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/output"
)

func ratePoint(x float64, r backtest.Rate, about string) point {
	return point{x, r.Estimate(), fmt.Sprintf("%s: %s of %s", about, output.Percent(r.Value()), output.Count(r.Of, "ticket"))}
}

func coverageChart(a *backtest.Analysis) chart {
	curve := series{Name: "firsthop", Style: "model", Band: true, Dots: len(a.Coverage) < 10}
	for _, cut := range a.Coverage {
		curve.Points = append(curve.Points, ratePoint(cut.Share, cut.Precision, "Surest "+output.Percent(cut.Share)))
	}
	target := a.Scope.Precision
	c := chart{
		Title: "Precision against share assigned", X: percentAxis("Share of tickets assigned, surest first"), Y: percentAxis("Right expert"),
		Series: []series{guide(output.Percent(target)+" target", 0, target, 1, target), curve},
	}
	if chosen := a.Chosen; chosen.Precision.Of > 0 {
		c.Series = append(c.Series, series{Name: "its own threshold", Style: "mark", Dots: true, Points: []point{
			ratePoint(chosen.Assigned.Value(), chosen.Precision, "At its own threshold"),
		}})
	}
	return c
}

func calibrationChart(a *backtest.Analysis) chart {
	curve := series{Name: "firsthop", Style: "model", Band: true, Dots: true}
	for _, bin := range a.Calibration {
		curve.Points = append(curve.Points, ratePoint(bin.Confidence, bin.Right, "Said "+output.Percent(bin.Confidence)))
	}
	return chart{
		Title: "Calibration", X: percentAxis("Confidence in the first choice"), Y: percentAxis("Right expert"),
		Series: []series{guide("perfectly honest", 0, 0, 1, 1), curve},
	}
}

// againstBaseline draws duels side by side, the first at 0.
func againstBaseline(duels []backtest.Duel, about func(i int) string) []series {
	model := series{Name: "firsthop", Style: "model", Band: true, Dots: true}
	baseline := series{Name: "busiest expert", Style: "baseline", Dots: true}
	for i, duel := range duels {
		model.Points = append(model.Points, ratePoint(float64(i), duel.Model, about(i)))
		baseline.Points = append(baseline.Points, ratePoint(float64(i), duel.Rival, about(i)))
	}
	return []series{baseline, model}
}

// stepAxis has room for count evenly spaced points, and labels at most the given number of them.
func stepAxis(title string, count, most int, label func(i int) string) axis {
	const margin = 0.4
	a := axis{Title: title, Min: -margin, Max: float64(count-1) + margin}
	for i := 0; i < count; i += (count + most - 1) / most {
		a.Ticks = append(a.Ticks, tick{float64(i), label(i)})
	}
	return a
}

func timeChart(a *backtest.Analysis) chart {
	periods := a.OverTime
	duels := make([]backtest.Duel, len(periods))
	for i, period := range periods {
		duels[i] = period.Duel
	}
	title := "Periods of equally many tickets"
	label := func(i int) string { return day(periods[i].From) }
	about := func(i int) string { return day(periods[i].From) + " to " + day(periods[i].To) }
	if a.Scope.From.IsZero() {
		title = "Equal parts of the tested tickets, which have no dates"
		label = func(i int) string { return fmt.Sprintf("Part %d", i+1) }
		about = label
	}
	return chart{
		Title: "Accuracy over time", X: stepAxis(title, len(periods), 4, label), Y: percentAxis("First choice right"),
		Series: againstBaseline(duels, about),
	}
}

func shortlistChart(a *backtest.Analysis) chart {
	length := func(i int) string { return strconv.Itoa(i + 1) }
	return chart{
		Title: "Resolver within the first k", X: stepAxis("Length of the list", len(a.WithinK), len(a.WithinK), length), Y: percentAxis("Resolver on the list"),
		Series: againstBaseline(a.WithinK, func(i int) string { return "First " + length(i) }),
	}
}
