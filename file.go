package firsthop

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/firsthop/firsthop/internal/atomicfile"
	"github.com/firsthop/firsthop/internal/learn/parallel"
	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/internal/modelfile"
)

// The reasons for which [Load] and [Parse] refuse a file.
var (
	ErrNotModel = modelfile.ErrNotModel
	ErrNewer    = modelfile.ErrNewer
	ErrDamaged  = modelfile.ErrDamaged
)

// Load reads a model that [Model.Save] wrote.
func Load(path string) (*Model, error) {
	file, err := readWhole(path)
	if err != nil {
		return nil, err
	}
	model, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// readWhole is [os.ReadFile] on all cores, as reading a large model is most of loading it.
func readWhole(path string) ([]byte, error) {
	const piece = 4 << 20
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return io.ReadAll(file)
	}
	data, errs := make([]byte, info.Size()), make([]error, (info.Size()+piece-1)/piece)
	parallel.For(len(errs), func(i int) { _, errs[i] = file.ReadAt(data[i*piece:min(len(data), (i+1)*piece)], int64(i)*piece) })
	return data, cmp.Or(errs...)
}

// Parse reads a model from the bytes that [Model.Write] wrote.
func Parse(file []byte) (*Model, error) { return parse(bytes.Clone(file)) }

// parse gives the bytes to the model, which may keep and change them.
func parse(file []byte) (*Model, error) {
	name, state, err := modelfile.Parse(file)
	if err != nil {
		return nil, err
	}
	kind, err := rankers.Find(name)
	if err != nil {
		return nil, fmt.Errorf("%w: this one has no ranker %q; upgrade firsthop", ErrNewer, name)
	}
	ranker, err := kind.Load(state)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return &Model{kind.Name, ranker}, nil
}

// Save writes the model to a file that only its owner can read, as it holds ticket text.
// An existing file is replaced whole or not at all.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.Write) }

// Write writes the bytes of a model file.
func (m *Model) Write(w io.Writer) error {
	state, err := m.ranker.MarshalBinary()
	if err != nil {
		return err
	}
	return modelfile.Write(w, m.name, state)
}
