package bert

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/testenv"
)

// miniLM downloads the model in CI only. Elsewhere it must be in the cache.
func miniLM(t *testing.T) *Encoder {
	t.Helper()
	if !testenv.InCI() {
		t.Setenv("HF_HUB_OFFLINE", "1")
	}
	e, err := Open(t.Context(), "sentence-transformers/all-MiniLM-L6-v2", nil)
	if errors.Is(err, fs.ErrNotExist) {
		testenv.Skipf(t, "needs the model, which CI=true downloads: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	return e
}

// bench/language.py makes the golden values with transformers.
func TestARealModelMatchesTransformers(t *testing.T) {
	weights := miniLM(t).Weights
	var cases []struct {
		Text   string
		IDs    []int32
		States []float32
	}
	data, err := os.ReadFile("testdata/minilm.json")
	if err := errors.Join(err, json.Unmarshal(data, &cases)); err != nil || len(cases) == 0 {
		t.Fatal(err)
	}
	kernel.EachPath(func(path string) {
		e, err := New(weights)
		if err != nil {
			t.Fatal(err)
		}
		compare := func(arithmetic string, largest, mean float64) {
			for _, c := range cases {
				if ids := e.IDs(c.Text); !slices.Equal(ids, c.IDs) {
					t.Fatalf("%q has the ids %v, want %v", c.Text, ids, c.IDs)
				}
				const step = 97
				states, total := e.Encode(c.Text).States.Data, 0.0
				for i, want := range c.States {
					off := math.Abs(float64(states[i*step] - want))
					if total += off; !(off <= largest) || total > mean*float64(len(c.States)) {
						t.Fatalf("%s, %s, %q: number %d is off by %g, and all so far by %g", path, arithmetic, c.Text, i*step, off, total)
					}
				}
			}
		}
		compare("8 bits", 0.15, 0.025)
		e.UseFloats()
		compare("floats", 5e-5, 1e-5)
	})
}
