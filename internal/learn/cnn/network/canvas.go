package network

import "github.com/firsthop/firsthop/internal/learn/kernel"

// canvas is a tower's input, or its gradient: a row for each word, holding the word's vector and then
// its attention channel, with the zero rows of a wide convolution above and below.
type canvas struct {
	kernel.Matrix
	d, above, below int
	length          int // words
}

func newCanvas(shape Shape, words, stride int) canvas {
	c := canvas{d: shape.D, above: shape.Width - 1, below: shape.Width - 1 + shape.K + kernel.Slack}
	c.Matrix = kernel.NewMatrix(c.above+words+c.below, stride)
	return c
}

// begin makes room for length words, which the caller then writes.
func (c *canvas) begin(length int) {
	clear(c.Data[(c.above+length)*c.RowStride : (c.above+max(length, c.length))*c.RowStride])
	c.length = length
}

// blank is begin with all zeros, for a gradient. It clears the margins too, as gradients spill there.
func (c *canvas) blank(length int) {
	c.length = length
	clear(c.Data[:(c.above+length+c.below)*c.RowStride])
}

// channel is length x d: 0 for the word vectors, 1 for attention.
func (c *canvas) channel(i int) kernel.Matrix {
	return c.RowRange(c.above, c.above+c.length).ColRange(i*c.d, (i+1)*c.d)
}

// word is every channel of word i.
func (c *canvas) word(i int) []float32 { return c.Row(c.above + i) }
