package dates

import (
	"errors"
	"fmt"
	"strings"
)

// Evidence gathers what the dates of a whole column say about their order.
type Evidence struct {
	dayFirst, monthFirst, ambiguous, bad example
	// Read counts the values that are dates.
	Read int
}

type example struct {
	place string
	text  string
}

func (e example) String() string { return fmt.Sprintf("%s: %.40q", e.place, e.text) }

// See takes one value. place is asked where the value stands only if it is worth quoting.
func (e *Evidence) See(text string, given Style, place func() string) {
	var kept *example
	_, proof, err := given.parse(text)
	switch {
	case errors.Is(err, ErrAmbiguous):
		kept = &e.ambiguous
	case err != nil:
		kept = &e.bad
	case proof == DayFirst:
		kept = &e.dayFirst
	case proof == MonthFirst:
		kept = &e.monthFirst
	}
	if kept != &e.bad {
		e.Read++
	}
	if kept != nil && kept.text == "" {
		*kept = example{place(), strings.Clone(text)}
	}
}

// Proof is the order that the column proves, if it proves exactly one.
func (e *Evidence) Proof() Order {
	switch day, month := e.dayFirst.text != "", e.monthFirst.text != ""; {
	case day && !month:
		return DayFirst
	case month && !day:
		return MonthFirst
	}
	return ""
}

// Settle gives the column's order. hint serves for a column that proves none itself.
func (e *Evidence) Settle(hint Order) (Order, error) {
	switch {
	case e.bad.text != "":
		return "", fmt.Errorf("%s %w", e.bad, ErrNotDate)
	case e.Proof() != "":
		return e.Proof(), nil
	case e.dayFirst.text != "":
		return "", fmt.Errorf("%s has the day first, but %s has the month first", e.dayFirst, e.monthFirst)
	case e.ambiguous.text != "" && hint == "":
		return "", fmt.Errorf("%s %w", e.ambiguous, ErrAmbiguous)
	}
	return hint, nil
}
