package blend

import (
	"encoding/binary"
	"runtime"
	"unsafe"
)

// A cell holds 32-bit numbers only, so that millions of cells can be stored and loaded as one block.
// These processors hold the numbers as the file does, and read them at any address.
const asInFile = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"

func appendCells[Cell any](data []byte, cells []Cell) []byte {
	if asInFile {
		return append(data, recast[byte](cells)...)
	}
	data, _ = binary.Append(data, binary.LittleEndian, recast[uint32](cells)) // it fails only for other types
	return data
}

// cellsIn gives the numbers of stored cells, in data's own memory where it can.
func cellsIn(data []byte) []uint32 {
	if asInFile {
		return recast[uint32](data)
	}
	words := make([]uint32, len(data)/4)
	_, _ = binary.Decode(data, binary.LittleEndian, words) // it fails only for too few bytes
	return words
}

// recast views a slice's memory as another type. Neither may hold pointers.
func recast[To, From any](s []From) []To {
	length := uintptr(len(s)) * unsafe.Sizeof(*new(From)) / unsafe.Sizeof(*new(To))
	if length == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), length)
}

// list is a slice of cells that is stored as one block.
type list[Cell any] []Cell

func (l list[Cell]) MarshalBinary() ([]byte, error) { return appendCells(nil, l), nil }

// UnmarshalBinary keeps data.
func (l *list[Cell]) UnmarshalBinary(data []byte) error {
	*l = recast[Cell](cellsIn(data))
	return nil
}

func within(i int32, count int) bool { return i >= 0 && int(i) < count }

// leadWithin reports whether the first number of each cell, which is an expert or a term, is below count.
func leadWithin[Cell any](cells []Cell, count int) bool {
	words, highest := recast[uint32](cells), uint32(0)
	for at := 0; at < len(words); at += int(unsafe.Sizeof(*new(Cell))) / 4 {
		highest = max(highest, words[at])
	}
	return len(cells) == 0 || within(int32(highest), count)
}
