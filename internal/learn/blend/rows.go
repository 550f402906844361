package blend

import (
	"runtime"
	"slices"

	"github.com/firsthop/firsthop/internal/learn/state"
)

const pageRows = 256

// rows is a sparse table: a short list of cells for each term or context.
// A loaded table is read where it lies in the model's bytes, so that loading costs next to nothing.
type rows[Cell any] struct {
	count int
	// Row i was loaded as cells[starts[i]:starts[i+1]].
	starts []uint32
	cells  []Cell
	// pages hold the rows around each one that was edited, and are nil elsewhere.
	pages []*[pageRows][]Cell
}

// packed makes a table of rows that lie one after another.
func packed[Cell any](starts []uint32, cells []Cell) rows[Cell] {
	count := len(starts) - 1
	return rows[Cell]{count, starts, cells, make([]*[pageRows][]Cell, (count+pageRows-1)/pageRows)}
}

// at is row i, which is empty if it was never written.
func (r *rows[Cell]) at(i int32) []Cell {
	if uint(i) >= uint(r.count) {
		return nil
	}
	if page := r.pages[uint(i)/pageRows]; page != nil {
		return page[uint(i)%pageRows]
	}
	if int(i)+1 >= len(r.starts) {
		return nil
	}
	return slices.Clip(r.cells[r.starts[i]:r.starts[i+1]]) // so that appending never reaches the next row
}

// fetch brings the entries' rows into the cache. They lie far apart in memory, and
// asking for all before using any lets the waits overlap.
func (r *rows[Cell]) fetch(entries []entry) {
	var sum uint32
	for _, x := range entries {
		sum += uint32(len(r.at(x.id)))
	}
	for _, x := range entries {
		if words := recast[uint32](r.at(x.id)); len(words) > 0 {
			sum += words[0] + words[len(words)/3] + words[2*len(words)/3] + words[len(words)-1]
		}
	}
	runtime.KeepAlive(sum)
}

// edit makes room for row i.
func (r *rows[Cell]) edit(i int32) *[]Cell {
	if int(i) >= r.count {
		r.count, r.pages = int(i)+1, extended(r.pages, int(i)/pageRows+1)
	}
	page := r.pages[uint(i)/pageRows]
	if page == nil {
		page = new([pageRows][]Cell)
		for place := range page {
			page[place] = r.at(i - i%pageRows + int32(place))
		}
		r.pages[uint(i)/pageRows] = page
	}
	return &page[uint(i)%pageRows]
}

// widest is the length of the longest row, as loaded.
func (r *rows[Cell]) widest() (width int) {
	for i := 1; i < len(r.starts); i++ {
		width = max(width, int(r.starts[i]-r.starts[i-1]))
	}
	return width
}

// MarshalBinary writes the number of rows, their lengths, and their cells.
func (r *rows[Cell]) MarshalBinary() ([]byte, error) {
	head, size := append(make([]uint32, 0, 1+r.count), uint32(r.count)), 1+r.count
	for i := range int32(r.count) {
		head, size = append(head, uint32(len(r.at(i)))), size+len(recast[uint32](r.at(i)))
	}
	data := appendCells(make([]byte, 0, 4*size), head)
	for i := range int32(r.count) {
		data = appendCells(data, r.at(i))
	}
	return data, nil
}

// UnmarshalBinary is the inverse of MarshalBinary. It keeps data.
func (r *rows[Cell]) UnmarshalBinary(data []byte) error {
	words := cellsIn(data)
	if len(words) == 0 || uint64(words[0]) >= uint64(len(words)) {
		return state.ErrInconsistent
	}
	lengths, cells := words[1:1+words[0]], recast[Cell](words[1+words[0]:])
	starts, total := make([]uint32, len(lengths)+1), uint64(0)
	for i, length := range lengths {
		total += uint64(length)
		starts[i+1] = uint32(total)
	}
	if total != uint64(len(cells)) {
		return state.ErrInconsistent
	}
	*r = packed(starts, cells)
	return nil
}
