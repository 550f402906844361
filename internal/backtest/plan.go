// Package backtest measures rankers on a history: it hides some tickets' answers, trains on the
// rest, and sees where each resolver was listed. docs/backtest.md defines the splits and figures.
package backtest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/rankers"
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

// maxSystems bounds a sweep, which grows as the product of its axes.
const maxSystems = 200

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

// System is one ranker with its settings.
type System struct {
	Ranker  string `json:"ranker"`
	Vectors string `json:"vectors,omitempty"`
	// Swept holds its place in the sweep.
	Swept map[string]float64 `json:"sweep,omitempty"`

	options firsthop.Options
}

// Name tells the system from the others in its plan.
func (s System) Name() string {
	parts := []string{s.Ranker}
	if s.Vectors != "" {
		parts = append(parts, s.Vectors)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Swept)) {
		parts = append(parts, fmt.Sprintf("%s=%g", name, s.Swept[name]))
	}
	return strings.Join(parts, " ")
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

// systems lists every combination of ranker, vectors and parameters.
func (p Plan) systems() ([]System, error) {
	systems, err := p.withVectors()
	if err = cmp.Or(p.checkSplit(), err); err != nil {
		return nil, err
	}
	given := map[string]bool{}
	set := func(axis Axis, swept bool) {
		if given[axis.Name] {
			err = fmt.Errorf("%w: parameter %s is given twice", firsthop.ErrOption, axis.Name)
		}
		if given[axis.Name] = true; err == nil {
			systems, err = withParam(systems, axis, swept)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Options.Params)) {
		set(Axis{name, []float64{p.Options.Params[name]}}, false)
	}
	for _, axis := range p.Sweep {
		set(axis, true)
	}
	for _, system := range systems {
		err = cmp.Or(err, firsthop.Check(system.options))
	}
	return systems, err
}

func (p Plan) withVectors() ([]System, error) {
	var systems []System
	applied := false
	for _, name := range orDefault(p.Rankers) {
		kind, err := rankers.Find(name)
		if err != nil {
			return nil, err
		}
		var vectors []string
		if kind.UsesVectors {
			vectors, applied = p.Vectors, true
		}
		for _, name := range orDefault(vectors) {
			options := p.Options
			options.Ranker, options.Vectors, options.Params = kind.Name, name, nil
			systems = append(systems, System{Ranker: kind.Name, Vectors: name, options: options})
		}
	}
	if len(p.Vectors) > 0 && !applied {
		return nil, fmt.Errorf("%w: none of these rankers uses word vectors", firsthop.ErrOption)
	}
	return systems, nil
}

// withParam gives each of the axis's values to each system that has the parameter.
func withParam(systems []System, axis Axis, swept bool) ([]System, error) {
	var result []System
	var refusals []error
	for _, system := range systems {
		probe := system.options
		probe.Params = map[string]float64{axis.Name: 0}
		if err := firsthop.Check(probe); errors.Is(err, learn.ErrNoParam) {
			result, refusals = append(result, system), append(refusals, err)
			continue
		}
		for _, value := range slices.Compact(slices.Sorted(slices.Values(axis.Values))) {
			next := system
			if next.options.Params = with(system.options.Params, axis.Name, value); swept {
				next.Swept = with(system.Swept, axis.Name, value)
			}
			result = append(result, next)
		}
	}
	if len(refusals) == len(systems) {
		return nil, errors.Join(slices.CompactFunc(refusals, func(a, b error) bool { return a.Error() == b.Error() })...)
	}
	if len(result) > maxSystems {
		return nil, fmt.Errorf("%w: the sweep has more than %d combinations", firsthop.ErrOption, maxSystems)
	}
	return result, nil
}

func with(params map[string]float64, name string, value float64) map[string]float64 {
	more := map[string]float64{name: value}
	maps.Copy(more, params)
	return more
}

// orDefault turns an empty list into the one name that stands for the default.
func orDefault(names []string) []string {
	if len(names) == 0 {
		return []string{""}
	}
	return names
}
