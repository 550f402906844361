package bert_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/firsthop/firsthop/internal/learn/bert"
	"github.com/firsthop/firsthop/internal/learn/bert/berttest"
	"github.com/firsthop/firsthop/internal/must"
)

// FuzzPretrained changes config.json, tokenizer.json or vocab.txt, and the header of model.safetensors.
func FuzzPretrained(f *testing.F) {
	folder := berttest.Folder(f)
	read := func(name string) []byte { return must.Get(os.ReadFile(filepath.Join(folder, name))) }
	config, file := read("config.json"), read("model.safetensors")
	end := 8 + binary.LittleEndian.Uint64(file)
	f.Add(config, read("vocab.txt"), file[8:end])
	f.Add(config, []byte(`{"normalizer": {"lowercase": false}, "model": {"continuing_subword_prefix": "##",
		"vocab": {"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3, "a": 4, "##b": 7}}}`), file[8:end])
	f.Fuzz(func(t *testing.T, config, pieces, header []byte) {
		folder, vocabulary := t.TempDir(), "vocab.txt"
		if len(pieces) > 0 && pieces[0] == '{' {
			vocabulary = "tokenizer.json"
		}
		weights := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, file[end:])
		for name, content := range map[string][]byte{"config.json": config, vocabulary: pieces, "model.safetensors": weights} {
			must.Do(t, os.WriteFile(filepath.Join(folder, name), content, 0o600))
		}
		if encoder, err := bert.Open(t.Context(), folder, nil); err == nil {
			if got := encoder.Encode(strings.Repeat("ab É无 1-", 30)); got.States.Rows != len(got.Pieces) {
				t.Errorf("%d pieces have %d states", len(got.Pieces), got.States.Rows)
			}
		}
	})
}
