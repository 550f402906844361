package blend

import (
	"encoding/binary"
	"runtime"
	"slices"
	"unsafe"

	"github.com/firsthop/firsthop/internal/learn/state"
)

// rows is a sparse table: a short list of cells for each term or context. A Cell holds 32-bit
// numbers only, so that millions of them can be stored and loaded as one block.
type rows[Cell any] [][]Cell

// at is row i, which is empty if it was never written.
func (r rows[Cell]) at(i int32) []Cell {
	if uint(i) < uint(len(r)) {
		return r[i]
	}
	return nil
}

// fetch brings the entries' rows into the cache. They lie far apart in memory, and
// asking for all before using any lets the waits overlap.
func (r rows[Cell]) fetch(entries []entry) {
	var sum uint32
	for _, x := range entries {
		sum += uint32(len(r.at(x.id)))
	}
	for _, x := range entries {
		if words := asWords(r.at(x.id)); len(words) > 0 {
			sum += words[0] + words[len(words)/3] + words[2*len(words)/3] + words[len(words)-1]
		}
	}
	runtime.KeepAlive(sum)
}

// edit makes room for row i.
func (r *rows[Cell]) edit(i int32) *[]Cell {
	*r = extended(*r, int(i)+1)
	return &(*r)[i]
}

// all reports whether every cell is sound.
func (r rows[Cell]) all(sound func(*Cell) bool) bool {
	for _, row := range r {
		for i := range row {
			if !sound(&row[i]) {
				return false
			}
		}
	}
	return true
}

// MarshalBinary writes the number of rows, their lengths, and their cells.
func (r rows[Cell]) MarshalBinary() ([]byte, error) {
	size := 1 + len(r)
	for _, row := range r {
		size += len(asWords(row))
	}
	data := binary.LittleEndian.AppendUint32(make([]byte, 0, 4*size), uint32(len(r)))
	for _, row := range r {
		data = binary.LittleEndian.AppendUint32(data, uint32(len(row)))
	}
	for _, row := range r {
		for _, word := range asWords(row) {
			data = binary.LittleEndian.AppendUint32(data, word)
		}
	}
	return data, nil
}

// UnmarshalBinary is the inverse of MarshalBinary.
func (r *rows[Cell]) UnmarshalBinary(data []byte) error {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) >= uint64(len(data)/4) {
		return state.ErrInconsistent
	}
	count := int(binary.LittleEndian.Uint32(data))
	lengths, data := data[4:4+4*count], data[4+4*count:]
	cells := make([]Cell, len(data)/int(unsafe.Sizeof(*new(Cell))))
	if _, err := binary.Decode(data, binary.LittleEndian, asWords(cells)); err != nil {
		return err
	}
	*r = roomy(make(rows[Cell], count))
	for i := range *r {
		length := binary.LittleEndian.Uint32(lengths[4*i:])
		if uint64(length) > uint64(len(cells)) {
			return state.ErrInconsistent
		}
		(*r)[i], cells = slices.Clip(cells[:length]), cells[length:]
	}
	return nil
}

func asWords[Cell any](cells []Cell) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells)*int(unsafe.Sizeof(*new(Cell)))/4)
}

// roomy gives a loaded table room to grow, so that the first tickets learned do not pay for a copy of it.
func roomy[S ~[]T, T any](s S) S { return slices.Grow(s, len(s)/8) }

func within(i int32, count int) bool { return i >= 0 && int(i) < count }

// list is a slice of cells that is stored as one block.
type list[Cell any] []Cell

func (l list[Cell]) MarshalBinary() ([]byte, error) { return rows[Cell]{l}.MarshalBinary() }

func (l *list[Cell]) UnmarshalBinary(data []byte) error {
	var r rows[Cell]
	err := r.UnmarshalBinary(data)
	*l = r.at(0)
	return err
}

func allWithin(numbers []int32, count int) bool {
	return rows[int32]{numbers}.all(func(i *int32) bool { return within(*i, count) })
}

func idsWithin(r rows[entry], count int) bool {
	return r.all(func(x *entry) bool { return within(x.id, count) })
}
