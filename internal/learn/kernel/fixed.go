package kernel

import (
	"sync"
	"unsafe"

	"github.com/tphakala/simd/f32"
)

const (
	// fixedRun is how many elements of a row or column share a scale. A row's run ends with that scale and its sums' start.
	fixedRun = 64
	runBytes = fixedRun + 8
	// The first two of every four elements go into one 16-bit sum, and the others into a second. Each such half of a run
	// is scaled to halfLength at most. Even after rounding, its square is below 2^15, so by Cauchy-Schwarz no sum overflows.
	halfLength = 178
	// The instruction takes one factor without a sign, so lift is added to a column's elements, and a sum starts that much lower.
	// It also limits two products together, so largest bounds an element of a column, and two neighbours in a row together.
	lift, largest = 128, 127
	// tiny keeps the scale of a run of zeros finite.
	tiny = 1e-30
)

// Fixed is a right-hand factor in 8-bit integers, of which x86 multiplies about three times as many at once
// as floats. A product is good to about 1.5% of its typical element. On the portable
// path, and for shapes that are not whole runs and panels, it stays in floats.
type Fixed struct {
	rows, cols int
	// panels has, for each panel and run, a word for every four elements of each column, and then the columns' scales.
	panels []uint32
	floats *Packed
}

const runWords = fixedRun/4 + 1

// NewFixed copies b, which may not be a transpose.
func NewFixed(b Matrix) *Fixed {
	width := 2 * active.lanes
	if width == 0 || b.Rows == 0 || b.Rows%fixedRun != 0 || b.Cols%width != 0 {
		f := &Fixed{floats: new(Packed)}
		f.floats.Pack(b)
		return f
	}
	runs := b.Rows / fixedRun
	f := &Fixed{rows: b.Rows, cols: b.Cols, panels: make([]uint32, runs*runWords*b.Cols)}
	scaled, integers, words := make([]float32, 4*b.Cols), make([]int16, 4*b.Cols), make([]uint32, b.Cols)
	place := func(words []uint32, at int) {
		for from := 0; from < b.Cols; from += width {
			copy(f.panels[from*runs*runWords+at*width:], words[from:from+width])
		}
	}
	for run := range runs {
		part := b.RowRange(run*fixedRun, (run+1)*fixedRun)
		scales := columnScales(part)
		for four := range fixedRun / 4 {
			for i := range 4 {
				f32.Div(scaled[i*b.Cols:][:b.Cols], part.Row(4*four+i), scales)
			}
			f32.AddScalar(scaled, scaled, lift)
			f32.Float32ToInt16Scale(integers, scaled, 1)
			for j := range words {
				words[j] = uint32(integers[j]) | uint32(integers[b.Cols+j])<<8 | uint32(integers[2*b.Cols+j])<<16 | uint32(integers[3*b.Cols+j])<<24
			}
			place(words, run*runWords+four)
		}
		place(unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(scales))), b.Cols), (run+1)*runWords-1)
	}
	return f
}

// columnScales gives the step of each column of a run.
func columnScales(run Matrix) []float32 {
	work := NewMatrix(4, run.Cols)
	squares, highest := work.Row(2), work.Row(3)
	for i := range run.Rows {
		f32.Mul(squares, run.Row(i), run.Row(i))
		half := work.Row(i / 2 % 2)
		f32.Add(half, half, squares)
		raise(highest, squares)
	}
	f32.Scale(highest, highest, halfLength*halfLength/float32(largest*largest))
	raise(highest, work.Row(0))
	raise(highest, work.Row(1))
	f32.Sqrt(highest, highest)
	f32.Affine(highest, highest, 1.0/halfLength, tiny)
	return highest
}

// raise lifts each of values to its floor, and uses the floors up.
func raise(values, floors []float32) {
	f32.Sub(floors, floors, values)
	f32.ReLUInPlace(floors)
	f32.Add(values, values, floors)
}

var fixedBlocks = sync.Pool{New: func() any { return new([]byte) }}

// MulAdd adds a·f to c. Neither may be a transpose.
func (f *Fixed) MulAdd(c, a Matrix) {
	if f.floats != nil {
		f.floats.MulAdd(c, a)
		return
	}
	if a.Cols != f.rows || c.Rows != a.Rows || c.Cols != f.cols || c.ColStride != 1 || a.ColStride != 1 {
		panic("kernel: the shapes of a product do not fit")
	}
	c.check()
	const blockRows = 22 * tileRows
	block, width, runs := fixedBlocks.Get().(*[]byte), 2*active.lanes, f.rows/fixedRun
	defer fixedBlocks.Put(block)
	for top := 0; top < a.Rows; top += blockRows {
		rows := min(blockRows, a.Rows-top)
		*block = Grow(*block, rows*runs*runBytes)
		for i := range rows {
			active.fixRuns(&(*block)[i*runs*runBytes], &a.Row(top + i)[0], runs, 1.0/halfLength, 1.0/largest, tiny)
		}
		for from := 0; from < f.cols; from += width {
			panel, next := &f.panels[from*runs*runWords], &f.panels[(from+width)%f.cols*runs*runWords]
			active.fixedMul(&c.Data[top*c.RowStride+from], c.RowStride, &(*block)[0], runs*runBytes/4, panel, rows, runs, next)
		}
	}
}
