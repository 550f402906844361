package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/output"
)

// chart is a line chart. templates/chart.html draws it as SVG, and the style sheet colours it,
// so that it follows the page into dark mode and print.
type chart struct {
	Title  string
	X, Y   axis
	Series []series
}

type axis struct {
	Title    string
	Min, Max float64
	Ticks    []tick
}

type tick struct {
	At    float64
	Label string
}

type series struct {
	// Style names a class of the style sheet.
	Name, Style string
	Points      []point
	// Dots marks each point, and Band shades their intervals.
	Dots, Band bool
}

type point struct {
	X float64
	Y backtest.Estimate
	// Tip shows under the pointer.
	Tip string
}

// The edges of the plot, in the units of the SVG's view box.
const left, right, top, bottom = 44.0, 428.0, 10.0, 226.0

func (a axis) scale(value, from, to float64) string {
	part := min(max((value-a.Min)/(a.Max-a.Min), 0), 1)
	return fmt.Sprintf("%.1f", from+part*(to-from))
}

// PlaceX and PlaceY turn values into coordinates.
func (c chart) PlaceX(x float64) string { return c.X.scale(x, left, right) }
func (c chart) PlaceY(y float64) string { return c.Y.scale(y, bottom, top) }

// Line lists the corners of a series' line.
func (c chart) Line(s series) string {
	corners := make([]string, len(s.Points))
	for i, p := range s.Points {
		corners[i] = c.PlaceX(p.X) + "," + c.PlaceY(p.Y.Value)
	}
	return strings.Join(corners, " ")
}

// Band lists the corners of the area between a series' lower and upper bounds.
func (c chart) Band(s series) string {
	corners := make([]string, 2*len(s.Points))
	for i, p := range s.Points {
		corners[i] = c.PlaceX(p.X) + "," + c.PlaceY(p.Y.High)
		corners[len(corners)-1-i] = c.PlaceX(p.X) + "," + c.PlaceY(p.Y.Low)
	}
	return strings.Join(corners, " ")
}

func percentAxis(title string) axis { return roundAxis(title, 0, 1, output.Percent) }

// roundAxis spans the values with about five round ticks.
func roundAxis(title string, low, high float64, label func(float64) string) axis {
	const finest = 0.01
	rough := max((high-low)/5, finest)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	first := math.Floor(low / step)
	last := max(math.Ceil(high/step), first+1)
	a := axis{Title: title, Min: first * step, Max: last * step}
	for i := first; i <= last; i++ {
		a.Ticks = append(a.Ticks, tick{i * step, label(i * step)})
	}
	return a
}

// guide is a dashed line to compare with.
func guide(name string, x1, y1, x2, y2 float64) series {
	return series{Name: name, Style: "guide", Points: []point{{X: x1, Y: backtest.Estimate{Value: y1}}, {X: x2, Y: backtest.Estimate{Value: y2}}}}
}
