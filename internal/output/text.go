// Package output writes results for people, programs and spreadsheets. Users' text stays text in each.
package output

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// isControl reports whether a terminal would obey r instead of showing it.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r)
}

// Line makes text safe to print on one line: breaks become spaces, and other control characters U+FFFD.
func Line(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) && isControl(r):
			return ' '
		case isControl(r):
			return utf8.RuneError
		}
		return r
	}, text)
}

// Lines is [Line] for text that keeps its line breaks.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = Line(lines[i])
	}
	return strings.Join(lines, "\n")
}

// Excerpt is [Line] for the start of a text: at most limit characters, with single spaces.
func Excerpt(text string, limit int) string {
	var kept []rune
	for word := range strings.FieldsSeq(text) {
		if len(kept) > 0 {
			kept = append(kept, ' ')
		}
		if kept = append(kept, []rune(word)...); len(kept) > limit {
			return Line(string(kept[:limit-1])) + "…"
		}
	}
	return Line(string(kept))
}

// Percent writes a share as a whole percentage. It rounds to 0% or 100% only what is exactly so.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.005:
		return "<1%"
	case share >= 0.995 && share < 1:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", math.Round(100*share))
}

// Number writes a count with thousands separators.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Count writes a count of things whose plural ends in s.
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Number(n) + " " + thing
}
