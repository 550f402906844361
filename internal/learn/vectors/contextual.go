package vectors

import (
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/bert"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/internal/learn/text"
)

const (
	// contextShare is how far a ticket's word moves from its mean state to its state in the ticket.
	// All the way, it is so far from the same word in a profile that the attention misses the match.
	contextShare = 0.3
	// recentTexts are remembered, as a ranker may ask for a ticket's words and then for its sentence.
	recentTexts = 256
)

// contextual is BERT's space, where a word's vector depends on the text around it.
type contextual struct {
	Encoder    bert.Weights
	Projection projection
	Means      state.Array[float32] // vocabulary x D: each word's projected state over the history

	encoder *bert.Encoder
	known   map[string]reading // the texts that training read; never changed after it
	mutex   sync.Mutex
	recent  map[string]reading
}

// reading is what the encoder made of a text.
type reading struct {
	words    []string
	vectors  matrix // of the words
	sentence []float32
}

// prepare checks what was loaded, and readies the encoder.
func (c *contextual) prepare() (err error) {
	p := c.Projection
	if p.D < 1 || p.D > len(p.Axes) || len(p.Centre) != c.Encoder.Shape.Hidden || len(p.Axes) != len(p.Centre)*p.D {
		return state.ErrInconsistent
	}
	c.encoder, err = bert.New(c.Encoder)
	return err
}

// encode gives each word the mean state of its pieces, wherever it occurs, at the encoder's width.
func (c *contextual) encode(s string) reading {
	encoding := c.encoder.Encode(s)
	r := reading{vectors: matrix{d: encoding.States.Cols}, sentence: encoding.Sentence()}
	pieces, first := encoding.Pieces[:len(encoding.Pieces)-1], 1
	for token := range text.Tokens(s) {
		for first < len(pieces) && pieces[first].To <= token.Start {
			first++
		}
		if first == len(pieces) {
			break
		}
		if text.IsStopWord(token.Word) {
			continue
		}
		place := slices.Index(r.words, token.Word)
		if place < 0 {
			place, r.words = len(r.words), append(r.words, token.Word)
			r.vectors.values = append(r.vectors.values, make([]float32, r.vectors.d)...)
		}
		for i := first; i < len(pieces) && pieces[i].From < token.Start+len(token.Spelling); i++ {
			f32.Add(r.vectors.row(place), r.vectors.row(place), encoding.States.Row(i))
		}
	}
	for i := range r.words {
		resize(r.vectors.row(i), 1)
	}
	return r
}

func (c *contextual) read(s string) reading {
	r, found := c.known[s]
	if !found {
		c.mutex.Lock()
		r, found = c.recent[s]
		c.mutex.Unlock()
	}
	if found {
		return r
	}
	r = c.encode(s)
	r.vectors = c.Projection.apply(r.vectors)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.recent)%recentTexts == 0 {
		c.recent = map[string]reading{}
	}
	c.recent[s] = r
	return r
}

func (c *contextual) offsets(s string, words []string, ids []int32) []float32 {
	r, means := c.read(s), matrix{c.Means, c.Projection.D}
	offsets := newMatrix(len(words), means.d)
	for i, word := range words {
		place := slices.Index(r.words, word)
		switch {
		case place < 0:
		case ids[i] < 0:
			copy(offsets.row(i), r.vectors.row(place))
		default:
			f32.Sub(offsets.row(i), r.vectors.row(place), means.row(int(ids[i])))
			f32.Scale(offsets.row(i), offsets.row(i), contextShare)
		}
	}
	return offsets.values
}
