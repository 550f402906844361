// Package alert reads the webhooks of monitors. Each gives one signal for one group of alerts.
package alert

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/tracker/markup"
)

// A ticket's text is cut to these sizes, in characters, however large its group is.
const (
	maxTitle       = 300
	maxDescription = 8000
	maxValue       = 300
	maxFields      = 100
	// maxValues of a label are listed where a group's alerts differ in it.
	maxValues = 5
)

// Reader reads one delivery. The signal is nil if the delivery is in order, but calls for nothing.
type Reader func(body []byte) (*dispatch.Signal, error)

func decode(body []byte, v any) error {
	err := json.Unmarshal(body, v)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return invalid("%.80q cannot be a JSON %s", wrong.Field, wrong.Value)
	} else if err != nil {
		return invalid("the body is not an alert in JSON: %.200v", err)
	}
	return nil
}

func invalid(format string, args ...any) error {
	return dispatch.Refusal(dispatch.ErrInvalid, format, args...)
}

func cut(text string, size int) string { return markup.Tidy(fmt.Sprintf("%.*s", size, text)) }

// labels gathers the first few values of each label, in their alphabetical order.
type labels map[string][]string

func (l labels) add(name, value string) {
	values := l[name]
	if place, found := slices.BinarySearch(values, value); value != "" && !found && place < maxValues {
		l[name] = slices.Insert(values, place, value)[:min(len(values)+1, maxValues)]
	}
}

func (l labels) text(name string) string { return cut(strings.Join(l[name], ", "), maxValue) }

// fields leaves out a monitor's private labels.
func (l labels) fields() map[string]string {
	fields := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if key := cut(name, maxValue); key != "" && !strings.HasPrefix(key, "__") && len(fields) < maxFields {
			fields[key] = l.text(name)
		}
	}
	return fields
}
