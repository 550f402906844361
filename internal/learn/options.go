package learn

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// ErrOption marks a mistake in [Options], as opposed to one in the history.
var ErrOption = errors.New("bad option")

// ErrNoParam is the [ErrOption] for a parameter that the ranker does not have.
var ErrNoParam = fmt.Errorf("%w", ErrOption)

// Options steer training. The zero value gives the defaults.
type Options struct {
	// Ranker names the method.
	Ranker string
	// Vectors names the word vectors of a network ranker.
	Vectors string
	// Extend is a .vec file of vectors for word2vec or fasttext to start from.
	Extend string
	// Encoder is the pretrained model of the bert vectors: a folder, or a name on the Hugging Face hub.
	Encoder string
	// Frozen leaves the encoder as it is, instead of adapting its top layer to the history.
	Frozen bool
	// Params overrides a ranker's parameters by name.
	Params map[string]float64
	// Seed fixes every random choice.
	Seed uint64
	// Progress, if set, is told how far each stage has come.
	Progress Progress
}

// Progress is told that done of a stage's total units are finished. A total of 0 makes
// the stage a plain announcement. Calls come from one goroutine at a time.
type Progress func(stage string, done, total int)

// Report calls p, if there is one.
func (p Progress) Report(stage string, done, total int) {
	if p != nil {
		p(stage, done, total)
	}
}

// Param is a ranker's parameter: where its value goes, and its bounds. Set Int or Float.
type Param struct {
	Int      *int
	Float    *float64
	Min, Max float64
}

// SetParams stores the given parameters, and refuses unknown names and values out of bounds.
func (o Options) SetParams(known map[string]Param) error {
	for _, name := range slices.Sorted(maps.Keys(o.Params)) {
		value := o.Params[name]
		param, ok := known[name]
		switch {
		case len(known) == 0:
			return fmt.Errorf("%w: ranker %s takes no parameters", ErrNoParam, o.Ranker)
		case !ok:
			names := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
			return fmt.Errorf("%w: ranker %s has no parameter %q; it has %s", ErrNoParam, o.Ranker, name, names)
		case !(value >= param.Min && value <= param.Max):
			return fmt.Errorf("%w: %s must be from %g to %g, not %g", ErrOption, name, param.Min, param.Max, value)
		case param.Int == nil:
			*param.Float = value
		case value != float64(int(value)):
			return fmt.Errorf("%w: %s must be a whole number, not %g", ErrOption, name, value)
		default:
			*param.Int = int(value)
		}
	}
	return nil
}
