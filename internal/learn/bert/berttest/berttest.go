// Package berttest makes a tiny BERT with random weights, so that tests need no download.
package berttest

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nlpodyssey/safetensors"
)

const hidden, inner, layers, positions = 16, 24, 2, 64

// Folder writes the model as Hugging Face's libraries would, and returns where.
// Its vocabulary has the letters, the digits and the given words.
func Folder(t testing.TB, words ...string) string {
	t.Helper()
	pieces := append([]string{"[PAD]", "[UNK]", "[CLS]", "[SEP]"}, words...)
	for _, letter := range "abcdefghijklmnopqrstuvwxyz0123456789-" {
		pieces = append(pieces, string(letter), "##"+string(letter))
	}
	weights, err := safetensors.Serialize(tensors(t, len(pieces)), nil)
	if err != nil {
		t.Fatal(err)
	}
	config := fmt.Sprintf(`{"model_type": "bert", "hidden_act": "gelu", "hidden_size": %d, "intermediate_size": %d,
		"num_attention_heads": 2, "num_hidden_layers": %d, "max_position_embeddings": %d, "type_vocab_size": 2, "vocab_size": %d}`,
		hidden, inner, layers, positions, len(pieces))
	folder := t.TempDir()
	for name, content := range map[string]string{
		"config.json": config, "vocab.txt": strings.Join(pieces, "\n"), "model.safetensors": string(weights),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func tensors(t testing.TB, pieces int) map[string]safetensors.TensorView {
	random, all := rand.New(rand.NewPCG(1, 0)), map[string]safetensors.TensorView{}
	add := func(name string, mean, spread float64, shape ...uint64) {
		size := uint64(1)
		for _, side := range shape {
			size *= side
		}
		values := make([]float32, size)
		for i := range values {
			values[i] = float32(mean + spread*random.NormFloat64())
		}
		data, _ := binary.Append(nil, binary.LittleEndian, values)
		view, err := safetensors.NewTensorView(safetensors.F32, shape, data)
		if err != nil {
			t.Fatal(err)
		}
		all["bert."+name] = view
	}
	dense := func(name string, out, in uint64) {
		add(name+".weight", 0, 0.2, out, in)
		add(name+".bias", 0, 0.1, out)
	}
	norm := func(name string) {
		add(name+".LayerNorm.gamma", 1, 0.1, hidden)
		add(name+".LayerNorm.beta", 0, 0.1, hidden)
	}
	add("embeddings.word_embeddings.weight", 0, 1, uint64(pieces), hidden)
	add("embeddings.position_embeddings.weight", 0, 0.1, positions, hidden)
	add("embeddings.token_type_embeddings.weight", 0, 0.1, 2, hidden)
	norm("embeddings")
	for i := range layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			dense(layer+"attention."+name, hidden, hidden)
		}
		dense(layer+"intermediate.dense", inner, hidden)
		dense(layer+"output.dense", hidden, inner)
		norm(layer + "attention.output")
		norm(layer + "output")
	}
	return all
}
