// Package vectors gives the networks their word vectors: one space for tickets and profiles,
// learned from the history or adapted to it.
package vectors

import (
	"context"
	"encoding"
	"fmt"
	"strings"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
)

// length is the size of a row. At this scale the attention, 1/(1+distance), is about 0.2 for
// unrelated words, so that equal and related ones stand out.
const length = 3

// Document is one text of the history.
type Document struct {
	// Text is the cleaned text.
	Text string
	// Words are its words in order. Some may stand for fields, and be absent from Text.
	Words []string
	// IDs are the words' places in the vocabulary, or -1.
	IDs []int32
	// Expert numbers who resolved the ticket, from 0. It is -1 for a text that only adds words, such as a resolution.
	Expert int
	// HeldOut keeps the vectors from learning who resolved it.
	HeldOut bool
}

// Corpus is what the vectors are learned from.
type Corpus struct {
	Vocabulary []string
	Documents  []Document
}

// Space is the part of a representation that a table cannot hold. It is safe for concurrent use.
type Space interface {
	// Offsets gives what is added to the table rows of these words of this text: len(words) x d,
	// or nil if nothing. The id -1 has a row of zeros.
	Offsets(text string, words []string, ids []int32) []float32
	// Sentence gives the meaning of a whole cleaned text as a vector of length 1, or nil unless the
	// space is BERT's. The dot product of two says how alike the texts are. It must not be changed.
	Sentence(text string) []float32
	// Fits reports whether a loaded space belongs with a table of so many words of size d.
	Fits(words, d int) bool
	encoding.BinaryMarshaler
}

// parts holds what a space needs beside its table. At most one is set.
type parts struct {
	Subwords   *subwords   `cbor:",omitempty"`
	Contextual *contextual `cbor:",omitempty"`
}

type space struct{ parts }

type kind struct {
	name  string
	train func(ctx context.Context, corpus Corpus, d int, options learn.Options) ([]float32, parts, error)
}

// kinds holds the representations. The first is the default.
var kinds = []kind{
	{"word2vec", trainWord2vec},
	{"fasttext", trainFastText},
	{"tfidf", trainTFIDF},
	{"bert", trainBERT},
}

// Names lists the representations, the default first.
func Names() []string {
	names := make([]string, len(kinds))
	for i, k := range kinds {
		names[i] = k.name
	}
	return names
}

// Check refuses options that name no representation.
func Check(options learn.Options) error {
	_, err := find(options.Vectors)
	return err
}

func find(name string) (kind, error) {
	for _, k := range kinds {
		if k.name == name || name == "" {
			return k, nil
		}
	}
	return kind{}, fmt.Errorf("%w: there are no vectors %q; choose from %s", learn.ErrOption, name, strings.Join(Names(), ", "))
}

// Train makes the space that options.Vectors names. The table is len(Vocabulary) x d.
func Train(ctx context.Context, corpus Corpus, d int, options learn.Options) ([]float32, Space, error) {
	k, err := find(options.Vectors)
	if err != nil {
		return nil, nil, err
	}
	table, made, err := k.train(ctx, corpus, d, options)
	return table, space{made}, err
}

// Load reads what a space's MarshalBinary wrote.
func Load(data []byte) (Space, error) {
	var s space
	if err := state.Unmarshal(data, &s.parts); err != nil {
		return nil, err
	}
	if s.Subwords != nil {
		return s, s.Subwords.validate()
	}
	if s.Contextual != nil {
		return s, s.Contextual.prepare()
	}
	return s, nil
}

func (s space) MarshalBinary() ([]byte, error) { return state.Marshal(s.parts) }

func (s space) Offsets(text string, words []string, ids []int32) []float32 {
	if s.Subwords != nil {
		return s.Subwords.offsets(words, ids)
	}
	if s.Contextual != nil {
		return s.Contextual.offsets(text, words, ids)
	}
	return nil
}

func (s space) Sentence(text string) []float32 {
	if s.Contextual == nil {
		return nil
	}
	return s.Contextual.read(text).sentence
}

func (s space) Fits(words, d int) bool {
	if c := s.Contextual; c != nil {
		return s.Subwords == nil && c.Projection.D == d && len(c.Means) == words*d
	}
	return s.Subwords == nil || s.Subwords.D == d
}

// counts says how often each word of the vocabulary occurs.
func (c Corpus) counts() []int {
	counts := make([]int, len(c.Vocabulary))
	for _, document := range c.Documents {
		for _, id := range document.IDs {
			if id >= 0 {
				counts[id]++
			}
		}
	}
	return counts
}
