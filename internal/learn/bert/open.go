package bert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/bert/hub"
)

// ErrUnsupported marks a model that is not a BERT with a WordPiece vocabulary.
var ErrUnsupported = errors.New("not a supported encoder")

// finder returns the path of one of the named files of a pretrained model, or [os.ErrNotExist].
type finder func(names ...string) (path string, err error)

// Open reads a pretrained model from a folder or, by its name, from Hugging Face's cache.
// What the cache lacks it downloads, and tells progress so.
func Open(ctx context.Context, name string, progress learn.Progress) (*Encoder, error) {
	model := hub.Model{Name: name, Report: progress.Report}
	encoder, err := open(func(names ...string) (string, error) { return model.File(ctx, names...) })
	if err != nil {
		return nil, fmt.Errorf("encoder %s: %w", name, err)
	}
	return encoder, nil
}

// open asks for the weights last, so that a model which cannot be used is refused before a long download.
func open(files finder) (*Encoder, error) {
	var c config
	if err := readJSON(files, "config.json", &c); err != nil {
		return nil, err
	}
	if err := c.check(); err != nil {
		return nil, err
	}
	vocabulary, err := readVocabulary(files)
	if err != nil {
		return nil, err
	}
	if len(vocabulary.Pieces) > c.Pieces {
		return nil, fmt.Errorf("its vocabulary has %d pieces, where config.json has room for %d", len(vocabulary.Pieces), c.Pieces)
	}
	path, err := files("model.safetensors")
	if err != nil {
		return nil, err
	}
	weights, err := readWeights(path, c)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	weights.Vocabulary = vocabulary
	return New(weights)
}

type config struct {
	Shape
	Type       string `json:"model_type"`
	Activation string `json:"hidden_act"`
	Placing    string `json:"position_embedding_type"`
	Decoder    bool   `json:"is_decoder"`
	Layers     int    `json:"num_hidden_layers"`
	Pieces     int    `json:"vocab_size"`
	Positions  int    `json:"max_position_embeddings"`
	Segments   int    `json:"type_vocab_size"`
}

func (c *config) check() error {
	if c.Epsilon == 0 {
		c.Epsilon = 1e-12
	}
	switch {
	case c.Type != "bert":
		return fmt.Errorf("%w: its architecture is %q, and only \"bert\" runs here", ErrUnsupported, c.Type)
	case c.Decoder:
		return fmt.Errorf("%w: it is a decoder", ErrUnsupported)
	case c.Activation != "gelu":
		return fmt.Errorf("%w: its activation is %q, not \"gelu\"", ErrUnsupported, c.Activation)
	case c.Placing != "" && c.Placing != "absolute":
		return fmt.Errorf("%w: its positions are %q, not \"absolute\"", ErrUnsupported, c.Placing)
	case !c.valid() || c.Layers < 1 || c.Pieces < 1 || c.Positions < 2 || c.Segments < 1:
		return fmt.Errorf("%w: the sizes in its config.json are missing or do not fit together", ErrUnsupported)
	}
	return nil
}

func readJSON(files finder, name string, into any) error {
	path, err := files(name)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
