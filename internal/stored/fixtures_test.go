package stored

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/firsthop/firsthop/internal/modelfile"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
)

var write = flag.Bool("write", false, "write the fixtures that are missing; none is ever overwritten")

// fixture reads a file. If it is missing, -write makes it from content, which is nil for a past version.
func fixture(t *testing.T, path string, content func() []byte) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if !errors.Is(err, os.ErrNotExist) {
		must.Do(t, err)
		return data
	}
	if content == nil {
		t.Fatalf("%s is missing, and only the build of its version can write it", path)
	} else if !*write {
		t.Fatalf("%s is missing: run go test ./internal/stored -write", path)
	}
	data = content()
	must.Do(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)))
	return data
}

func zipped(data []byte) []byte {
	var packed bytes.Buffer
	w := must.Get(gzip.NewWriterLevel(&packed, gzip.BestCompression))
	must.Get(w.Write(data))
	must.Get(0, w.Close())
	return packed.Bytes()
}

func unzipped(data []byte) []byte {
	return must.Get(io.ReadAll(must.Get(gzip.NewReader(bytes.NewReader(data)))))
}

// expectRecorded compares answers with those in a file, which has a line for each.
func expectRecorded(t *testing.T, path string, answers map[string]any) {
	t.Helper()
	file := fixture(t, path, func() []byte {
		var lines [][]byte
		for name, answer := range answers {
			lines = append(lines, fmt.Appendf(nil, "%q: %s", name, must.Get(json.Marshal(answer))))
		}
		slices.SortFunc(lines, bytes.Compare)
		return fmt.Appendf(nil, "{\n%s\n}\n", bytes.Join(lines, []byte(",\n")))
	})
	var want, got any
	must.Do(t, errors.Join(json.Unmarshal(file, &want), json.Unmarshal(must.Get(json.Marshal(answers)), &got)))
	if err := holds(got, want); err != nil {
		t.Errorf("against %s, at %v", path, err)
	}
}

// tolerance allows for other processors, which round and sum otherwise, and for BERT, which multiplies
// in integers on x86 alone.
const tolerance = 1e-3

// holds says where got lacks something of want. It may have more keys, as later versions add fields.
func holds(got, want any) error {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for key := range want {
			if err := holds(got[key], want[key]); err != nil {
				return fmt.Errorf("/%s%w", key, err)
			}
		}
		return nil
	case []any:
		got, _ := got.([]any)
		if len(got) != len(want) {
			return fmt.Errorf(": %d items, and not %d", len(got), len(want))
		}
		for i := range want {
			if err := holds(got[i], want[i]); err != nil {
				return fmt.Errorf("/%d%w", i, err)
			}
		}
		return nil
	case float64:
		if got, ok := got.(float64); ok && math.Abs(got-want) <= tolerance {
			return nil
		}
	default:
		if got == want {
			return nil
		}
	}
	return fmt.Errorf(": %v, and not %v", got, want)
}

func TestComparisonNoticesLosses(t *testing.T) {
	decode := func(text string) (value any) {
		must.Do(t, json.Unmarshal([]byte(text), &value))
		return value
	}
	want := decode(`{"a": [0.5, "x"], "b": {"c": true}}`)
	for got, alike := range map[string]bool{
		`{"a": [0.5001, "x"], "b": {"c": true, "new": 1}}`: true,
		`{"a": [0.51, "x"], "b": {"c": true}}`:             false,
		`{"a": [0.5, "y"], "b": {"c": true}}`:              false,
		`{"a": [0.5], "b": {"c": true}}`:                   false,
		`{"a": [0.5, "x"], "b": {}}`:                       false,
		`{"a": [0.5, "x"]}`:                                false,
	} {
		if err := holds(decode(got), want); (err == nil) != alike {
			t.Errorf("%s: %v", got, err)
		}
	}
}

func TestDocsStateTheVersions(t *testing.T) {
	page := must.Get(os.ReadFile("../../docs/formats.md"))
	for anchor, version := range map[string]int{"#model-files": modelfile.Version, "#the-database": store.Version} {
		if !bytes.Contains(page, fmt.Appendf(nil, "%s) | %d |", anchor, version)) {
			t.Errorf("docs/formats.md must give version %d for %s", version, anchor)
		}
	}
}
