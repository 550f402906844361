// Package backtest measures rankers on a history: it hides some tickets' answers, trains on the
// rest, and sees where each resolver was listed. docs/backtest.md defines the splits and figures.
package backtest

import (
	"fmt"

	"github.com/firsthop/firsthop"
)

// Split says which tickets are tested.
type Split string

// The splits.
const (
	// ByTime tests the newest tickets, on what was known before them.
	ByTime Split = "time"
	// AtRandom tests a random tenth on all the rest, as the paper does. It lets rankers see the future.
	AtRandom Split = "random"
)

// DefaultPrecision is the precision at which tickets are assigned unless a plan says otherwise.
const DefaultPrecision = 0.8

// Plan says what to measure. The zero value tests the default ranker by time.
type Plan struct {
	// Options serve every ranker; their Ranker and Vectors are taken from the lists below.
	// A parameter goes to the rankers that have it.
	Options firsthop.Options
	Rankers []string
	// Vectors multiply the rankers that use any.
	Vectors []string
	// Sweep multiplies the rankers that have its parameters.
	Sweep []Axis

	Split Split
	// Live trains a ranker that can learn only once, and then gives it each event as it happens.
	Live bool
	// Blocks tests only so many of the time split's newest blocks; 0 tests all.
	Blocks int
	// Newest drops all before the newest so many resolved tickets; 0 drops nothing.
	Newest int
	// Precision is what each model's threshold is chosen for.
	Precision float64
}

// Axis is a parameter and the values to try.
type Axis struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
}

// Check returns the [firsthop.ErrOption] that [Run] would, without a history.
func (p Plan) Check() error {
	_, err := p.systems()
	return err
}

func (p Plan) checkSplit() error {
	var mistake string
	switch {
	case p.Split != "" && p.Split != ByTime && p.Split != AtRandom:
		mistake = fmt.Sprintf("there is no split %q", p.Split)
	case p.Split == AtRandom && (p.Live || p.Blocks != 0):
		mistake = "live learning and blocks need the time split"
	case p.Blocks < 0 || p.Blocks > blocks:
		mistake = fmt.Sprintf("blocks must be from 1 to %d", blocks)
	case p.Newest < 0:
		mistake = "the number of newest tickets cannot be negative"
	case !(p.Precision >= 0 && p.Precision <= 1):
		mistake = "precision must be above 0 and at most 1"
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", firsthop.ErrOption, mistake)
}
