// Package network is the paper's network, and its ABCNN rival: it scores how well a ticket's words
// match an expert's. It knows word ids and vectors, and nothing of tickets or text.
package network

import (
	"errors"
	"math/rand/v2"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
	"github.com/firsthop/firsthop/internal/parallel"
)

// Shape fixes the network's structure.
type Shape struct {
	N       int // words of a ticket
	M       int // words of a profile
	D       int // size of a word vector; even
	Filters int
	Width   int // of a filter
	K       int // values that pooling keeps
	Hidden  int
	// Attention gives each side a second channel, made from its distances to the other side's words.
	Attention bool
	// Averaging makes it ABCNN-1: one tower with filters over all rows, average pooling and a cosine head.
	Averaging bool
}

// Reference is the paper's shape, with our choices where it names none.
func Reference() Shape {
	return Shape{N: 50, M: 100, D: 64, Filters: 8, Width: 3, K: 4, Hidden: 128, Attention: true}
}

// The bounds of a [Shape].
const (
	MaxWords   = 1000
	MaxD       = 512
	MaxFilters = 128
	MaxWidth   = 16
	MaxK       = 16
	MaxHidden  = 1024
	maxWeights = 1 << 25
)

// Check refuses a shape that makes no sense or would not fit in memory.
func (s Shape) Check() error {
	within := func(value, most int) bool { return value >= 1 && value <= most }
	switch {
	case !within(s.N, MaxWords) || !within(s.M, MaxWords) || !within(s.D, MaxD) || !within(s.Filters, MaxFilters) ||
		!within(s.Width, MaxWidth) || !within(s.K, MaxK) || !within(s.Hidden, MaxHidden):
		return errors.New("a size is out of bounds")
	case s.D%2 != 0:
		return errors.New("d must be even, as folding adds rows in pairs")
	case s.K > min(s.N, s.M)+s.Width-1:
		return errors.New("k must be at most min(n, m) + width - 1, the length of the shorter convolution")
	case build(s).layout.Size > maxWeights:
		return errors.New("d, filters, k and hidden together give more than 33 million weights")
	}
	return nil
}

func (s Shape) channels() int {
	if s.Attention {
		return 2
	}
	return 1
}

// Sentence is one side of a pair: a ticket's words, or a profile's.
type Sentence struct {
	// IDs are rows of the word table, or [Unknown].
	IDs []int32
	// Offsets, unless empty, is added to a ticket's rows: len(IDs) x d.
	Offsets []float32
}

// Unknown stands for a ticket's word that has no row, and so only its offset.
const Unknown = -1

// Network holds the weights, which any number of passes may read at once.
type Network struct {
	Shape Shape
	// Words is the word table: vocabulary x d. Rows i and i + d/2 of a vector are the ones that fold.
	Words   kernel.Matrix
	Weights []float32

	layout          nn.Layout
	dense           []*nn.Dense
	toTicket        nn.Param // W_s': m x d
	toProfile       nn.Param // W_q': n x d
	ticket, profile tower
	head            head
}

func build(shape Shape) *Network {
	n := &Network{Shape: shape}
	if shape.Attention {
		const loud = 4 // so that a matching word shows in the attention channel from the first step
		n.toTicket = n.layout.Add(shape.M, shape.D, loud*nn.Bound(shape.M))
		n.toProfile = n.layout.Add(shape.N, shape.D, loud*nn.Bound(shape.N))
	}
	if shape.Averaging {
		shared := newAverageTower(n)
		n.ticket, n.profile, n.head = shared, shared, newCosineHead(n)
	} else {
		n.ticket, n.profile, n.head = newMaxTower(n, shape.N), newMaxTower(n, shape.M), newPaperHead(n)
	}
	return n
}

// New returns an untrained network of a checked shape, which takes over the word table.
func New(shape Shape, words []float32, random *rand.Rand) *Network {
	n := build(shape)
	n.Words, n.Weights = kernel.View(words, len(words)/shape.D, shape.D), n.layout.Random(random)
	n.use(true)
	return n
}

// Restore returns a trained network, for scoring only.
func Restore(shape Shape, words, weights []float32) (*Network, error) {
	if err := shape.Check(); err != nil {
		return nil, err
	}
	n := build(shape)
	if len(weights) != n.layout.Size || len(words)%shape.D != 0 {
		return nil, errors.New("the weights do not fit the network's shape")
	}
	n.Words, n.Weights = kernel.View(words, len(words)/shape.D, shape.D), weights
	n.use(false)
	return n, nil
}

func (n *Network) add(layer *nn.Dense) *nn.Dense {
	n.dense = append(n.dense, layer)
	return layer
}

// use makes the layers take up changed weights.
func (n *Network) use(training bool) {
	parallel.For(len(n.dense), func(i int) { n.dense[i].Use(n.Weights, training) })
}
