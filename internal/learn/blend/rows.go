package blend

import (
	"encoding/binary"
	"iter"
	"slices"
	"unsafe"

	"github.com/firsthop/firsthop/internal/hugepages"
	"github.com/firsthop/firsthop/internal/learn/kernel"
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

// of appends the entries' rows to found.
func (r *rows[Cell]) of(entries []entry, found [][]Cell) [][]Cell {
	for _, x := range entries {
		found = append(found, r.at(x.id))
	}
	return found
}

// streamed yields each row while the next few come from memory, where they lie far apart.
func streamed[Cell any](rows [][]Cell) iter.Seq2[int, []Cell] {
	const ahead = 6
	return func(yield func(int, []Cell) bool) {
		for i := -ahead; i < len(rows); i++ {
			if i+ahead < len(rows) {
				kernel.Prefetch(rows[i+ahead])
			}
			if i >= 0 && !yield(i, rows[i]) {
				return
			}
		}
	}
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
	head, size := append(make([]uint32, 0, 1+r.count), uint32(r.count)), 4*(1+r.count)
	for i := range int32(r.count) {
		head, size = append(head, uint32(len(r.at(i)))), size+len(state.Recast[byte](r.at(i)))
	}
	data := state.Append(make([]byte, 0, size), head)
	for i := range int32(r.count) {
		data = state.Append(data, r.at(i))
	}
	return data, nil
}

// UnmarshalBinary is the inverse of MarshalBinary. It keeps data.
func (r *rows[Cell]) UnmarshalBinary(data []byte) error {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) >= uint64(len(data)/4) {
		return state.ErrInconsistent
	}
	head := 4 * (1 + int(binary.LittleEndian.Uint32(data)))
	lengths, _ := state.Cells[uint32](data[4:head]) // which are whole
	cells, err := state.Cells[Cell](data[head:])
	if err != nil {
		return err
	}
	starts, total := hugepages.Make[uint32](len(lengths)+1), uint64(0)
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

func within(i int32, count int) bool { return i >= 0 && int(i) < count }

// leadWithin reports whether the first number of each cell, which is an expert or a term, is below count.
func leadWithin[Cell any](cells []Cell, count int) bool {
	words, highest := state.Recast[uint32](cells), uint32(0)
	for at := 0; at < len(words); at += int(unsafe.Sizeof(*new(Cell))) / 4 {
		highest = max(highest, words[at])
	}
	return len(cells) == 0 || within(int32(highest), count)
}
