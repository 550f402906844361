package bert

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/firsthop/firsthop/internal/learn/bert/berttest"
	"github.com/firsthop/firsthop/internal/learn/state"
)

func tiny(t *testing.T) *Encoder {
	t.Helper()
	e, err := Open(t.Context(), berttest.Folder(t), nil)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// openWith opens the tiny model after changing one of its files.
func openWith(t *testing.T, name string, change func(string) string) (*Encoder, error) {
	t.Helper()
	folder := berttest.Folder(t)
	old, _ := os.ReadFile(filepath.Join(folder, name))
	if err := os.WriteFile(filepath.Join(folder, name), []byte(change(string(old))), 0o600); err != nil {
		t.Fatal(err)
	}
	return Open(t.Context(), folder, nil)
}

func replace(old, with string) func(string) string {
	return func(s string) string { return strings.Replace(s, old, with, 1) }
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	for _, c := range []struct {
		file   string
		change func(string) string
		want   string
	}{
		{"config.json", replace(`"bert"`, `"roberta"`), `its architecture is "roberta"`},
		{"config.json", replace(`"gelu"`, `"relu"`), `its activation is "relu"`},
		{"config.json", replace(`{`, `{"position_embedding_type": "relative_key",`), `its positions are "relative_key"`},
		{"config.json", replace(`heads": 2`, `heads": 3`), "do not fit together"},
		{"config.json", replace(`layers": 2`, `layers": 2000000000`), "no tensor encoder.layer.2."},
		{"config.json", replace(`size": 24`, `size": 32`), "has the shape [16 24]"},
		{"config.json", replace(`}`, ``), "config.json: unexpected end"},
		{"tokenizer.json", replace("", `{"model": {"type": "Unigram", "vocab": [["a", 0]]}}`), "not WordPiece"},
		{"vocab.txt", replace("[CLS]", "<s>"), "lacks [UNK], [CLS] or [SEP]"},
		{"vocab.txt", replace("[CLS]", "[CLS]\nmore"), "pieces, where config.json"},
		{"model.safetensors", func(s string) string { return s[:len(s)-1] }, "cut short"},
		{"model.safetensors", func(s string) string { return s[:len(s)-4] + "\xff\xff\xff\xff" }, "not finite"},
		{"model.safetensors", replace("", "version https://git-lfs"), "Git LFS"},
	} {
		if _, err := openWith(t, c.file, c.change); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestBothFormsOfVocabularySayHowToPrepareText(t *testing.T) {
	for file, content := range map[string]string{
		"tokenizer_config.json": `{"do_lower_case": false, "strip_accents": null}`,
		"tokenizer.json": `{"normalizer": {"lowercase": false}, "model": {"continuing_subword_prefix": "##",
			"vocab": {"[UNK]": 1, "[CLS]": 2, "[SEP]": 3, "a": 4}}}`,
	} {
		e, err := openWith(t, file, replace("", content))
		if err != nil {
			t.Fatal(err)
		}
		if ids := e.IDs("a A á"); !slices.Equal(ids, []int32{2, 4, 1, 1, 3}) {
			t.Errorf("%s gives %v", file, ids)
		}
	}
}

func TestNewRefusesPartsThatDoNotFit(t *testing.T) {
	for i, damage := range []func(*Weights){
		func(w *Weights) { w.Shape.Heads = 0 },
		func(w *Weights) { w.Words = w.Words[1:] },
		func(w *Weights) { w.Positions = nil },
		func(w *Weights) { w.Layers[1] = w.Layers[1][1:] },
	} {
		weights := tiny(t).Weights
		damage(&weights)
		if _, err := New(weights); !errors.Is(err, state.ErrInconsistent) {
			t.Errorf("damage %d gives %v", i, err)
		}
	}
}
