package kernel

import (
	"sync"

	"github.com/tphakala/simd/f32"
)

// MatMul sets c to a·b. Either factor may be a transpose; c may not.
func MatMul(c, a, b Matrix) { matMul(c, a, b, 0) }

// MatMulAdd adds a·b to c.
func MatMulAdd(c, a, b Matrix) { matMul(c, a, b, 1) }

// Packed is a right-hand factor laid out for the kernel. Pack weights once, and multiply often,
// from any number of goroutines.
type Packed struct {
	data       []float32
	rows, cols int
	// A panel is a few columns. Element (i, j) of panel p is data[p*panelStride+i*rowStride+j].
	panelStride, rowStride int
}

// spares lends buffers for operands that must be rearranged.
var spares = sync.Pool{New: func() any { return new(Packed) }}

func matMul(c, a, b Matrix, add int) {
	// Far-apart rows would evict each other from the cache, which matters if they are read often.
	const nearRows, fewRows = 256, 2 * tileRows
	if lanes := active.lanes; lanes > 0 && b.ColStride == 1 && b.Cols%lanes == 0 && (b.RowStride <= nearRows || a.Rows <= fewRows) {
		b.check()
		inPlace := Packed{data: b.Data, rows: b.Rows, cols: b.Cols, panelStride: 2 * lanes, rowStride: b.RowStride}
		inPlace.multiply(c, a, add)
		return
	}
	packed := spares.Get().(*Packed)
	packed.Pack(b)
	packed.multiply(c, a, add)
	spares.Put(packed)
}

// Pack copies b.
func (p *Packed) Pack(b Matrix) {
	width := max(2*active.lanes, 1)
	*p = Packed{
		data: Grow(p.data, b.Rows*roundUp(b.Cols, width)),
		rows: b.Rows, cols: b.Cols, panelStride: b.Rows * width, rowStride: width,
	}
	for from := 0; from < b.Cols; from += width {
		panel, cols := p.data[from*b.Rows:][:p.panelStride], min(width, b.Cols-from)
		if cols < width {
			clear(panel)
		}
		for i := range b.Rows {
			row, source := panel[i*width:][:cols], b.Data[i*b.RowStride+from*b.ColStride:]
			if b.ColStride == 1 {
				copy(row, source)
			} else {
				gather(row, source, b.ColStride)
			}
		}
	}
}

func gather(into, source []float32, stride int) {
	for j := range into {
		into[j] = source[j*stride]
	}
}

// Mul sets c to a·p.
func (p *Packed) Mul(c, a Matrix) { p.multiply(c, a, 0) }

// MulAdd adds a·p to c.
func (p *Packed) MulAdd(c, a Matrix) { p.multiply(c, a, 1) }

func (p *Packed) multiply(c, a Matrix, add int) {
	if a.Cols != p.rows || c.Rows != a.Rows || c.Cols != p.cols || c.ColStride != 1 {
		panic("kernel: the shapes of a product do not fit")
	}
	a.check()
	c.check()
	switch {
	case c.Rows == 0 || c.Cols == 0:
	case a.Cols == 0 && add == 0:
		c.Clear()
	case a.Cols == 0:
	case active.lanes == 0:
		p.multiplyPortable(c, a, add)
	default:
		// A block of a stays in the cache while every panel passes by.
		const blockFloats, deepest = 24 << 10, 512
		for from := 0; from < a.Cols; from, add = from+deepest, 1 {
			part := a.ColRange(from, min(a.Cols, from+deepest))
			height := roundUp(blockFloats/part.Cols, tileRows)
			for top := 0; top < a.Rows; top += height {
				bottom := min(a.Rows, top+height)
				p.multiplyBlock(c.RowRange(top, bottom), part.RowRange(top, bottom), p.data[from*p.rowStride:], add)
			}
		}
	}
}

func (p *Packed) multiplyBlock(c, a Matrix, panels []float32, add int) {
	lanes := active.lanes
	for from, at := 0, 0; from < c.Cols; from, at = from+2*lanes, at+p.panelStride {
		cols := min(2*lanes, c.Cols-from)
		run := active.matMul[(cols-1)/lanes]
		if cols%lanes == 0 {
			run(&c.Data[from], c.RowStride, &a.Data[0], a.RowStride, a.ColStride, &panels[at], p.rowStride, a.Rows, a.Cols, add)
			continue
		}
		spare := spares.Get().(*Packed)
		spare.data = Grow(spare.data, a.Rows*2*lanes)
		run(&spare.data[0], 2*lanes, &a.Data[0], a.RowStride, a.ColStride, &panels[at], p.rowStride, a.Rows, a.Cols, 0)
		for i := range c.Rows {
			store(c.Row(i)[from:], spare.data[i*2*lanes:][:cols], add)
		}
		spares.Put(spare)
	}
}

// multiplyPortable has panels of one column, so each element is a dot product of two runs of memory.
func (p *Packed) multiplyPortable(c, a Matrix, add int) {
	spare := spares.Get().(*Packed)
	spare.data = Grow(spare.data, a.Cols+c.Cols)
	row, sums := spare.data[:a.Cols], spare.data[a.Cols:]
	for i := range a.Rows {
		gather(row, a.Data[i*a.RowStride:], a.ColStride)
		f32.DotProductStrided(sums, p.data, row, p.cols, p.rows, p.panelStride)
		store(c.Row(i), sums, add)
	}
	spares.Put(spare)
}

func store(into, values []float32, add int) {
	if add == 0 {
		copy(into, values)
	} else {
		f32.Add(into, into, values)
	}
}
