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

// maxSystems bounds a sweep, which grows as the product of its axes.
const maxSystems = 200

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
