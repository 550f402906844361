package kernel

import (
	"math"
	"sync"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i16"
)

const (
	// fixedRun is how many elements of a row or column share a scale.
	fixedRun = 128
	// Runs are scaled to these lengths at most. Their product is below 2^31, so by the
	// Cauchy-Schwarz inequality no sum overflows.
	columnLength = math.MaxInt16
	rowLength    = 65000
	// tiny keeps the scale of a run of zeros finite.
	tiny = 1e-30
)

// Fixed is a right-hand factor in 16-bit integers, of which x86 multiplies twice as many at once
// as floats. A product is good to about 1 part in 5,000 of its typical element. On the portable
// path, and for shapes that are not whole runs and panels, it stays in floats.
type Fixed struct {
	rows, cols int
	panels     []int16   // panel x pair of rows x column x 2
	scales     []float32 // run x column
	floats     *Packed
}

// NewFixed copies b, which may not be a transpose.
func NewFixed(b Matrix) *Fixed {
	width := 2 * active.lanes
	if width == 0 || b.Rows%fixedRun != 0 || b.Cols%width != 0 {
		f := &Fixed{floats: new(Packed)}
		f.floats.Pack(b)
		return f
	}
	f := &Fixed{
		rows: b.Rows, cols: b.Cols,
		panels: make([]int16, b.Rows*b.Cols), scales: make([]float32, b.Rows/fixedRun*b.Cols),
	}
	scaled, integers, pairs := make([]float32, 2*b.Cols), make([]int16, 2*b.Cols), make([]int16, 2*b.Cols)
	for top := 0; top < b.Rows; top += fixedRun {
		scales := f.scales[top/fixedRun*b.Cols:][:b.Cols]
		for i := top; i < top+fixedRun; i++ {
			f32.MulAdd(scales, b.Row(i), b.Row(i))
		}
		f32.Sqrt(scales, scales)
		f32.Affine(scales, scales, 1.0/columnLength, tiny)
		for i := top; i < top+fixedRun; i += 2 {
			f32.Div(scaled[:b.Cols], b.Row(i), scales)
			f32.Div(scaled[b.Cols:], b.Row(i+1), scales)
			f32.Float32ToInt16Scale(integers, scaled, 1)
			i16.Interleave2(pairs, integers[:b.Cols], integers[b.Cols:])
			for from := 0; from < b.Cols; from += width {
				copy(f.panels[from*b.Rows+i*width:], pairs[2*from:][:2*width])
			}
		}
	}
	return f
}

// fixedBlock is some rows of a left-hand factor.
type fixedBlock struct {
	integers []int16   // run x row x element
	scales   []float32 // run x row
}

var fixedBlocks = sync.Pool{New: func() any { return new(fixedBlock) }}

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
	const blockRows = 11 * tileRows
	block, width := fixedBlocks.Get().(*fixedBlock), 2*active.lanes
	for top := 0; top < a.Rows; top += blockRows {
		rows := min(blockRows, a.Rows-top)
		block.set(a.RowRange(top, top+rows))
		for from := 0; from < f.cols; from += width {
			for run := range f.rows / fixedRun {
				active.fixedMul(&c.Data[top*c.RowStride+from], c.RowStride, &block.integers[run*rows*fixedRun], fixedRun/2,
					&f.panels[from*f.rows+run*fixedRun*width], &block.scales[run*rows], &f.scales[run*f.cols+from], rows, fixedRun/2)
			}
		}
	}
	fixedBlocks.Put(block)
}

func (b *fixedBlock) set(a Matrix) {
	runs := a.Cols / fixedRun
	b.integers, b.scales = Grow(b.integers, a.Rows*a.Cols), Grow(b.scales, a.Rows*runs)
	for i := range a.Rows {
		for run := range runs {
			values, at := a.Row(i)[run*fixedRun:][:fixedRun], run*a.Rows+i
			length := float32(math.Sqrt(float64(f32.SumOfSquares(values))))
			b.scales[at] = max(length/rowLength, f32.MaxAbs(values)/math.MaxInt16) + tiny
			f32.Float32ToInt16Scale(b.integers[at*fixedRun:][:fixedRun], values, 1/b.scales[at])
		}
	}
}
