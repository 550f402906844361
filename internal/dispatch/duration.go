package dispatch

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Duration is a span of time that is written as "15m", "4h" or "90d".
type Duration time.Duration

// Day is 24 hours.
const Day = Duration(24 * time.Hour)

// MarshalText implements [encoding.TextMarshaler].
func (d Duration) MarshalText() ([]byte, error) {
	for _, unit := range []struct {
		size Duration
		name string
	}{{Day, "d"}, {Duration(time.Hour), "h"}, {Duration(time.Minute), "m"}} {
		if d > 0 && d%unit.size == 0 {
			return fmt.Appendf(nil, "%d%s", d/unit.size, unit.name), nil
		}
	}
	return []byte(time.Duration(d).String()), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Duration) UnmarshalText(text []byte) error {
	span, err := time.ParseDuration(string(text))
	if number, ok := strings.CutSuffix(string(text), "d"); ok {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		span = time.Duration(days) * time.Duration(Day)
	}
	if err != nil || span < 0 {
		return invalid("%q is not a span of time such as 15m, 4h or 90d", text)
	}
	*d = Duration(span)
	return nil
}

// UnmarshalJSON also takes a bare 0.
func (d *Duration) UnmarshalJSON(text []byte) error { return d.UnmarshalText(bytes.Trim(text, `"`)) }
