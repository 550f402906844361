package state

import (
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/firsthop/firsthop/internal/hugepages"
)

// Append appends cells to data as one block of little-endian bytes. A cell is a number, or a struct of numbers of one size.
func Append[Cell any](data []byte, cells []Cell) []byte {
	start := len(data)
	data = append(data, Recast[byte](cells)...)
	reorder[Cell](data[start:])
	return data
}

// Cells is the inverse of [Append]. It uses data's own memory on processors that can read numbers at any address.
func Cells[Cell any](data []byte) ([]Cell, error) {
	size := int(unsafe.Sizeof(*new(Cell)))
	if len(data)%size != 0 {
		return nil, fmt.Errorf("an array of %d bytes cannot hold cells of %d: %w", len(data), size, ErrInconsistent)
	}
	if runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64" {
		return Recast[Cell](data), nil
	}
	cells := make([]Cell, len(data)/size)
	copy(Recast[byte](cells), data)
	reorder[Cell](Recast[byte](cells))
	return cells, nil
}

// reorder turns the processor's order of bytes into the file's, or back.
func reorder[Cell any](block []byte) {
	if cpu.IsBigEndian {
		for number := range slices.Chunk(block, int(unsafe.Alignof(*new(Cell)))) {
			slices.Reverse(number)
		}
	}
}

// Recast views a slice's memory as another type. Neither may hold pointers.
func Recast[To, From any](s []From) []To {
	length := uintptr(len(s)) * unsafe.Sizeof(*new(From)) / unsafe.Sizeof(*new(To))
	if length == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), length)
}

// InPlace is a slice of cells that is stored as one block, and stays in the bytes that it was loaded from.
type InPlace[Cell any] []Cell

// MarshalBinary implements [encoding.BinaryMarshaler].
func (a InPlace[Cell]) MarshalBinary() ([]byte, error) { return Append(nil, a), nil }

// UnmarshalBinary implements [encoding.BinaryUnmarshaler]. It keeps data.
func (a *InPlace[Cell]) UnmarshalBinary(data []byte) (err error) {
	*a, err = Cells[Cell](data)
	return err
}

// Array is like [InPlace], but is loaded into memory of its own, so that the model's bytes can be freed.
type Array[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64] []T

// MarshalBinary implements [encoding.BinaryMarshaler].
func (a Array[T]) MarshalBinary() ([]byte, error) { return Append(nil, a), nil }

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (a *Array[T]) UnmarshalBinary(data []byte) error {
	stored, err := Cells[T](data)
	*a = hugepages.Make[T](len(stored))
	copy(*a, stored)
	return err
}

// Finite reports whether the arrays hold only ordinary numbers.
func Finite(arrays ...[]float32) bool {
	for _, array := range arrays {
		for _, value := range array {
			if value-value != 0 {
				return false
			}
		}
	}
	return true
}
