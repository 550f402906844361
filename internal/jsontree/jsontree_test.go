package jsontree_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/firsthop/firsthop/internal/jsontree"
)

// plain is the value as encoding/json gives it.
func plain(v jsontree.Value) any {
	switch {
	case v.IsObject():
		members := map[string]any{}
		for key, member := range v.All() {
			members[key] = plain(member)
		}
		return members
	case v.IsArray():
		items := []any{}
		for _, item := range v.Array() {
			items = append(items, plain(item))
		}
		return items
	case v.IsText():
		return v.Text()
	case v.IsNumber():
		return json.Number(v.Raw())
	case v.IsNull():
		return nil
	}
	return v.Bool()
}

func FuzzATreeIsWhatTheStandardLibraryReads(f *testing.F) {
	for _, seed := range []string{
		` {"a": [1, -2.5e3, true, false, null, {}, []], "b\u0041": {"c": "x\\", "": "\"\\\"\n\/\b"}} `,
		`"\ud83d\ude00 \ud83d é"`, `7`, `[[[]],"]"]`, `{"a":1,"a":2}`, `{"a":`, `"\`, `]`, ``,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := jsontree.Parse([]byte(text))
		if !utf8.ValidString(text) || strings.Count(text, "[")+strings.Count(text, "{") > 200 {
			return
		}
		if got.Exists() != json.Valid([]byte(text)) {
			t.Fatalf("%q exists: %t", text, got.Exists())
		}
		var want any
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.UseNumber(); got.Exists() && (decoder.Decode(&want) != nil || !reflect.DeepEqual(plain(got), want)) {
			t.Errorf("%q is read as %#v, want %#v", text, plain(got), want)
		}
	})
}

func TestLookUps(t *testing.T) {
	root := jsontree.Parse([]byte(`{"list": [{"id": 1}], "b\u0041": {"id": "7", "id": 8}, "n": 1.50e2, "big": 12345678901234567890, "yes": true, "none": null}`))
	for path, want := range map[string]string{
		"bA.id": "7", "n": "150", "big": "12345678901234567890", "yes": "true", "none": "", "list": "", "list.id": "", "n.id": "", "id": "",
	} {
		if got := root.Get(path).String(); got != want {
			t.Errorf("%s is %q, want %q", path, got, want)
		}
	}
	if root.Get("list").First().Get("id").Int() != 1 || root.First().Exists() || !root.Get("none").Exists() || root.Get("none.id").Exists() {
		t.Error("an item or a null is misread")
	}
}

func TestLimits(t *testing.T) {
	for text, want := range map[string]error{`[[1, 2]]`: nil, `[[[]]]`: jsontree.ErrTooDeep, `[1, 2, 3, 4]`: jsontree.ErrTooFull} {
		if _, err := jsontree.Index(text, jsontree.Limits{Depth: 2, Nodes: 4}); !errors.Is(err, want) {
			t.Errorf("%s gives %v, want %v", text, err, want)
		}
	}
}
