// Package figure prints measurements as bench/speed.py reads them: a name, and then values with their units, between tabs.
package figure

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Print writes one line.
func Print(name string, values ...string) { fmt.Println(name + "\t" + strings.Join(values, "\t")) }

// Time spells a duration.
func Time(d time.Duration) string { return fmt.Sprintf("%.6f s", d.Seconds()) }

// Of spells a value in another unit. That of memory is "B".
func Of(value float64, unit string) string { return fmt.Sprintf("%.2f %s", value, unit) }

// Times are the durations of like calls.
type Times []time.Duration

// Take times one more call.
func (t *Times) Take(call func() error) error {
	began := time.Now()
	err := call()
	*t = append(*t, time.Since(began))
	return err
}

// At is the duration that a share of the calls kept within.
func (t Times) At(share float64) time.Duration {
	if len(t) == 0 {
		return 0
	}
	slices.Sort(t)
	return t[min(len(t)-1, int(share*float64(len(t))))]
}
