package kernel

// Matrix is a view of floats: element (i, j) is Data[i*RowStride+j*ColStride].
// Rows may overlap, which makes a convolution a product.
type Matrix struct {
	Data                 []float32
	Rows, Cols           int
	RowStride, ColStride int
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return View(make([]float32, rows*cols), rows, cols) }

// View reads data as rows, one after another.
func View(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data[:rows*cols], Rows: rows, Cols: cols, RowStride: cols, ColStride: 1}
}

// Resize gives m a new shape and any contents, and allocates only if m is too small.
func (m *Matrix) Resize(rows, cols int) Matrix {
	*m = View(Grow(m.Data, rows*cols), rows, cols)
	return *m
}

// T is the transpose.
func (m Matrix) T() Matrix {
	return Matrix{Data: m.Data, Rows: m.Cols, Cols: m.Rows, RowStride: m.ColStride, ColStride: m.RowStride}
}

// Row is row i of a matrix that is not a transpose.
func (m *Matrix) Row(i int) []float32 { return m.Data[i*m.RowStride:][:m.Cols] }

// RowRange is the rows from and including from, up to to.
func (m Matrix) RowRange(from, to int) Matrix {
	m.Data, m.Rows = m.Data[min(from*m.RowStride, len(m.Data)):], to-from
	return m
}

// ColRange is the columns from and including from, up to to.
func (m Matrix) ColRange(from, to int) Matrix { return m.T().RowRange(from, to).T() }

// Clear sets every element to zero.
func (m Matrix) Clear() {
	for i := range m.Rows {
		clear(m.Row(i))
	}
}

// check panics unless Data holds every element, as the assembly cannot tell.
func (m *Matrix) check() {
	if m.Rows > 0 && m.Cols > 0 {
		_ = m.Data[(m.Rows-1)*m.RowStride+(m.Cols-1)*m.ColStride]
	}
}
