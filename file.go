package firsthop

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/firsthop/firsthop/internal/atomicfile"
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
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	model, err := load(file)
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return model, err
}

func load(file *os.File) (*Model, error) {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return restore(modelfile.Read(file, info.Size()))
	}
	piped, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	return Parse(piped)
}

// Parse reads a model from the bytes that [Model.Write] wrote.
func Parse(file []byte) (*Model, error) { return restore(modelfile.Parse(file)) }

// restore gives the state to the model, which may keep and change it.
func restore(name string, state []byte, err error) (*Model, error) {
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
