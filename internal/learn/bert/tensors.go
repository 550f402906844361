package bert

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"
	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// tensors reads a safetensors file. It keeps the first error, and gives nothing after it.
type tensors struct {
	byName map[string]safetensors.TensorView
	err    error
}

func readWeights(path string, c config) (Weights, error) {
	t, err := readTensors(path)
	if err != nil {
		return Weights{}, err
	}
	w := Weights{
		Shape: c.Shape,
		Words: t.get("embeddings.word_embeddings.weight", c.Pieces, c.Hidden),
		Norm:  t.norm("embeddings.LayerNorm", c.Hidden),
	}
	positions := t.get("embeddings.position_embeddings.weight", c.Positions, c.Hidden)
	segments := t.get("embeddings.token_type_embeddings.weight", c.Segments, c.Hidden)
	for i := 0; i < c.Layers && t.err == nil; i++ {
		w.Layers = append(w.Layers, t.layer(fmt.Sprintf("encoder.layer.%d.", i), c.Shape))
	}
	if t.err != nil {
		return Weights{}, t.err
	}
	w.Positions = positions[:min(c.Positions, MaxPieces)*c.Hidden]
	for row := range slices.Chunk(w.Positions, c.Hidden) {
		f32.Add(row, row, segments)
	}
	return w, nil
}

func readTensors(path string) (*tensors, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	const sizeField = 8
	if len(data) < sizeField || binary.LittleEndian.Uint64(data) > uint64(len(data)-sizeField) {
		return nil, errors.New("it is not a safetensors file; a clone made without Git LFS holds only pointers")
	}
	file, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, fmt.Errorf("it is cut short or damaged: %w", err)
	}
	// Models with a task's head put "bert." first, and the oldest keep TensorFlow's names.
	modern := strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")
	t := &tensors{byName: map[string]safetensors.TensorView{}}
	for _, tensor := range file.Tensors() {
		t.byName[modern.Replace(strings.TrimPrefix(tensor.Name, "bert."))] = tensor.TensorView
	}
	return t, nil
}

func (t *tensors) get(name string, shape ...int) []float32 {
	tensor, found := t.byName[name]
	switch {
	case t.err != nil:
	case !found:
		t.err = fmt.Errorf("it has no tensor %s", name)
	case !slices.EqualFunc(tensor.Shape(), shape, func(a uint64, b int) bool { return a == uint64(b) }):
		t.err = fmt.Errorf("%s has the shape %v, where config.json makes it %v", name, tensor.Shape(), shape)
	default:
		values, err := floatsOf(tensor)
		if err != nil {
			t.err = fmt.Errorf("%s %w", name, err)
		}
		return values
	}
	return nil
}

func floatsOf(tensor safetensors.TensorView) ([]float32, error) {
	data, kind := tensor.Data(), tensor.DType()
	if kind != safetensors.F32 && kind != safetensors.F16 && kind != safetensors.BF16 {
		return nil, fmt.Errorf("holds %s, not F32, F16 or BF16", kind)
	}
	values := make([]float32, uint64(len(data))/kind.Size())
	for i := range values {
		switch kind {
		case safetensors.F16:
			values[i] = f16.ToFloat32(binary.LittleEndian.Uint16(data[2*i:]))
		case safetensors.BF16:
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		default:
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	}
	if sum := float64(f32.Sum(values)); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return nil, errors.New("holds numbers that are not finite")
	}
	return values, nil
}

func (t *tensors) norm(name string, size int) []float32 {
	return slices.Concat(t.get(name+".weight", size), t.get(name+".bias", size))
}

func (t *tensors) layer(prefix string, shape Shape) []float32 {
	// The largest tensor vouches for the sizes before they are allocated.
	if t.get(prefix+"output.dense.weight", shape.Hidden, shape.Inner); t.err != nil {
		return nil
	}
	l := newLayer(shape)
	weights := make([]float32, l.layout.Size)
	// read fills a dense layer's columns from the named parts, which PyTorch stores transposed.
	read := func(d *dense, names ...string) {
		in, out := d.Weight.Rows, d.Weight.Cols/len(names)
		for i, name := range names {
			copy(d.Bias.In(weights).Data[i*out:], t.get(prefix+name+".bias", out))
			if values := t.get(prefix+name+".weight", out, in); t.err == nil {
				transpose(d.Weight.In(weights).ColRange(i*out, (i+1)*out), values)
			}
		}
	}
	read(l.qkv, "attention.self.query", "attention.self.key", "attention.self.value")
	read(l.mix, "attention.output.dense")
	read(l.widen, "intermediate.dense")
	read(l.narrow, "output.dense")
	copy(l.norm1.In(weights).Data, t.norm(prefix+"attention.output.LayerNorm", shape.Hidden))
	copy(l.norm2.In(weights).Data, t.norm(prefix+"output.LayerNorm", shape.Hidden))
	return weights
}

func transpose(into kernel.Matrix, values []float32) {
	for i := range into.Rows {
		row := into.Row(i)
		for j := range row {
			row[j] = values[j*into.Rows+i]
		}
	}
}
