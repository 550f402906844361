package blend

import (
	"unsafe"

	"github.com/firsthop/firsthop/internal/learn/state"
)

// A cell is a byte, or holds 32-bit numbers only, so that millions of cells can be stored and loaded as one block.
func appendCells[Cell any](data []byte, cells []Cell) []byte {
	if text, ok := any(cells).([]byte); ok {
		return append(data, text...)
	}
	return state.Append(data, state.Recast[uint32](cells))
}

// cellsIn is the inverse of appendCells. It keeps data.
func cellsIn[Cell any](data []byte) []Cell {
	if text, ok := any(data).([]Cell); ok {
		return text
	}
	return state.Recast[Cell](state.Numbers[uint32](data))
}

// list is a slice of cells that is stored as one block.
type list[Cell any] []Cell

func (l list[Cell]) MarshalBinary() ([]byte, error) { return appendCells(nil, l), nil }

// UnmarshalBinary keeps data.
func (l *list[Cell]) UnmarshalBinary(data []byte) error {
	*l = cellsIn[Cell](data)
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
