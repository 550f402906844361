// Package bert runs pretrained BERT encoders, and adapts their top layer to a history.
package bert

import (
	"math"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/internal/parallel"
)

// MaxPieces is how much of a text is read: about 90 words, where the network reads 50.
const MaxPieces = 128

// Weights is all of an encoder, in the form that a model file stores.
type Weights struct {
	Shape      Shape
	Vocabulary Vocabulary
	Words      state.Array[float32]   // pieces x Hidden
	Positions  state.Array[float32]   // at most MaxPieces x Hidden, with the first segment's vector added
	Norm       state.Array[float32]   // gain and bias, 2 x Hidden
	Layers     []state.Array[float32] // as newLayer lays them out
}

// Shape holds an encoder's sizes.
type Shape struct {
	Hidden  int     `json:"hidden_size"`
	Heads   int     `json:"num_attention_heads"`
	Inner   int     `json:"intermediate_size"`
	Epsilon float32 `json:"layer_norm_eps"`
}

func (s Shape) valid() bool {
	const largest = 1 << 15
	return s.Heads > 0 && s.Hidden > 0 && s.Hidden%s.Heads == 0 && s.Inner > 0 && max(s.Hidden, s.Inner) <= largest && s.Epsilon > 0
}

// Encoder turns texts into states. All but Tune and UseFloats is safe for concurrent use.
type Encoder struct {
	Weights
	tokenizer *tokenizer
	layers    []*layer
	traces    sync.Pool
	// begun holds, by text, the states below the top layer that tuning has computed already.
	begun sync.Map
}

// New checks the weights and prepares them for encoding.
func New(w Weights) (*Encoder, error) {
	hidden := w.Shape.Hidden
	if !w.Shape.valid() || len(w.Layers) == 0 || len(w.Norm) != 2*hidden ||
		len(w.Words) < len(w.Vocabulary.Pieces)*hidden || len(w.Positions) < 2*hidden {
		return nil, state.ErrInconsistent
	}
	e := &Encoder{Weights: w, traces: sync.Pool{New: func() any { return new(trace) }}}
	for _, weights := range w.Layers {
		l := newLayer(w.Shape)
		if len(weights) != l.layout.Size {
			return nil, state.ErrInconsistent
		}
		e.layers = append(e.layers, l)
	}
	parallel.For(len(e.layers), func(i int) { e.layers[i].freeze(w.Layers[i]) })
	var err error
	e.tokenizer, err = newTokenizer(w.Vocabulary)
	return e, err
}

// UseFloats gives up the 8-bit products, whose states are off by about 0.01 on average.
func (e *Encoder) UseFloats() {
	for _, l := range e.layers {
		for _, d := range l.denses() {
			d.fixed = nil
			d.Use(l.weights, false)
		}
	}
}

// Encoding is a text as the encoder read it.
type Encoding struct {
	// Pieces begin with [CLS] and end with [SEP].
	Pieces []Piece
	// States has the last layer's row for each piece.
	States kernel.Matrix
}

// Encode reads the first [MaxPieces] pieces of a text, on the calling goroutine.
func (e *Encoder) Encode(text string) Encoding {
	pieces, top := e.pieces(text), len(e.layers)-1
	var states kernel.Matrix
	if begun, ok := e.begun.LoadAndDelete(text); ok {
		states, _ = begun.(kernel.Matrix)
	} else {
		states = e.embed(pieces)
		e.run(e.layers[:top], states)
	}
	e.run(e.layers[top:], states)
	return Encoding{pieces, states}
}

// IDs gives the ids of all of a text's pieces, however many.
func (e *Encoder) IDs(text string) []int32 {
	var ids []int32
	for _, piece := range e.tokenizer.split(text, math.MaxInt) {
		ids = append(ids, piece.ID)
	}
	return ids
}

func (e *Encoder) pieces(text string) []Piece {
	return e.tokenizer.split(text, len(e.Positions)/e.Shape.Hidden)
}

func (e *Encoder) embed(pieces []Piece) kernel.Matrix {
	hidden := e.Shape.Hidden
	states := kernel.View(slices.Clone(e.Positions[:len(pieces)*hidden]), len(pieces), hidden)
	for i, piece := range pieces {
		f32.Add(states.Row(i), states.Row(i), e.Words[int(piece.ID)*hidden:])
	}
	normalise(states, states, kernel.View(e.Norm, 2, hidden), e.Shape.Epsilon)
	return states
}

// run passes the states through the layers, in place.
func (e *Encoder) run(layers []*layer, states kernel.Matrix) {
	t, _ := e.traces.Get().(*trace)
	for _, l := range layers {
		l.forward(t, states, states, []int{states.Rows})
	}
	e.traces.Put(t)
}

// Sentence is the mean of the states, of length 1. The dot product of two says how alike their texts are.
func (e Encoding) Sentence() []float32 {
	sentence := make([]float32, e.States.Cols)
	meanRow(sentence, e.States)
	f32.Normalize(sentence, sentence)
	return sentence
}

func meanRow(mean []float32, m kernel.Matrix) {
	clear(mean)
	for i := range m.Rows {
		f32.AddScaled(mean, 1/float32(m.Rows), m.Row(i))
	}
}

func inverseRoot(x float32) float32 { return float32(1 / math.Sqrt(float64(x))) }
