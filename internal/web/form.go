package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// field is a value of the form or the query, without the spaces around it.
func (v *visit) field(name string) string { return tidy(v.r.Form.Get(name)) }

func tidy(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD"), "\r\n", "\n")
}

// exact is a value that names something, and so must come back as the page gave it.
func (v *visit) exact(name string) string { return v.r.Form.Get(name) }

func (v *visit) checked(name string) bool { return v.r.Form.Has(name) }

// list gathers all of a field's values, split at any of the separators.
func (v *visit) list(name, separators string) (items []string) {
	for _, value := range v.r.Form[name] {
		for item := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			items = append(items, tidy(item))
		}
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// pairs joins the values of two fields that repeat side by side, and leaves out the empty rows.
func (v *visit) pairs(first, second string) (rows [][2]string) {
	firsts, seconds := v.r.Form[first], v.r.Form[second]
	for i := range min(len(firsts), len(seconds)) {
		if row := [2]string{tidy(firsts[i]), tidy(seconds[i])}; row != [2]string{} {
			rows = append(rows, row)
		}
	}
	return rows
}

// number reads a whole number, which is 0 if it is left out. label is what the page calls it.
func (v *visit) number(name, label string) (int, error) {
	n, err := strconv.Atoi(cmp.Or(v.field(name), "0"))
	if err != nil || n < 0 {
		return 0, mistake("%s must be a whole number, not %.40q.", label, v.field(name))
	}
	return n, nil
}

// choice is one of several that a page offers, as a tab or an option.
type choice struct{ Value, Label string }
