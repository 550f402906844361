package config_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/firsthop/firsthop/internal/config"
)

type sheet struct {
	Names  []string          `json:"names"`
	Fields map[string]string `json:"fields"`
	Count  int               `json:"count"`
}

func TestTextKeepsItsSpelling(t *testing.T) {
	const file = `names: [007, 1.10, 0x1F, 1_000, 1e3, True, no, "08", 'it''s', &a 09:00, *a, Ana Lopez]
count: 12
fields:
  010: 0123 # a comment
  empty:
  # another
  url: https://example.org/a#b
  block: |
    one
      two: 2
  long: one
    two
`
	want := sheet{
		Names:  []string{"007", "1.10", "0x1F", "1_000", "1e3", "True", "no", "08", "it's", "09:00", "09:00", "Ana Lopez"},
		Fields: map[string]string{"010": "0123", "empty": "", "url": "https://example.org/a#b", "block": "one\n  two: 2\n", "long": "one two"},
		Count:  12,
	}
	written, err := config.Encode(want)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{file, string(written)} {
		var got sheet
		if err := config.Decode(strings.NewReader(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("read %#v, %v", got, err)
		}
	}
}

func TestAListForTextIsRefusedByItsLine(t *testing.T) {
	err := config.Decode(strings.NewReader("count: 1\nfields: {secret: [hunter2]}"), &sheet{})
	if err == nil || !strings.Contains(err.Error(), "[2:") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"fields:\n\ta: b":                    "not tabs",
		"```yaml\ncount: 1\n```":             "``` lines",
		"count:\u00a01\nnames: [a]":          "no-break spaces",
		"count: 1\ncount: 2":                 `[2:1] the key "count" is repeated`,
		"count: 1.5":                         "a whole number",
		"fields: &a {<<: *a}":                "more than 32 deep",
		"names: " + strings.Repeat("[", 1e5): "max depth",
	} {
		if err := config.Decode(strings.NewReader(text), &sheet{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestAMergedKeyGivesWayToAnOwn(t *testing.T) {
	var got map[string]sheet
	err := config.Decode(strings.NewReader("a: &a {count: 1, names: [x]}\nb: {<<: *a, count: 010}"), &got)
	if err != nil || !reflect.DeepEqual(got["b"], sheet{Names: []string{"x"}, Count: 10}) {
		t.Errorf("read %+v, %v", got, err)
	}
}
