package state

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/firsthop/firsthop/internal/hugepages"
)

// Number is stored in little-endian bytes.
type Number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

// These processors hold numbers as a file does, and read them at any address.
const asInFile = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"

// Append appends the numbers' stored bytes to data.
func Append[T Number](data []byte, numbers []T) []byte {
	if asInFile {
		return append(data, Recast[byte](numbers)...)
	}
	return must(binary.Append(data, binary.LittleEndian, numbers))
}

// Numbers is the inverse of [Append]. It uses data's own memory where it can.
func Numbers[T Number](data []byte) []T {
	if asInFile {
		return Recast[T](data)
	}
	numbers := make([]T, len(data)/binary.Size(T(0)))
	must(binary.Decode(data, binary.LittleEndian, numbers))
	return numbers
}

// Recast views a slice's memory as another type. Neither may hold pointers.
func Recast[To, From any](s []From) []To {
	length := uintptr(len(s)) * unsafe.Sizeof(*new(From)) / unsafe.Sizeof(*new(To))
	if length == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), length)
}

// Array is a slice of numbers that is stored as one block, which loads at the speed of a copy.
type Array[T Number] []T

// MarshalBinary implements [encoding.BinaryMarshaler].
func (a Array[T]) MarshalBinary() ([]byte, error) { return Append(nil, a), nil }

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (a *Array[T]) UnmarshalBinary(data []byte) error {
	size := binary.Size(T(0))
	if len(data)%size != 0 {
		return fmt.Errorf("an array of %d bytes cannot hold numbers of %d: %w", len(data), size, ErrInconsistent)
	}
	*a = hugepages.Make[T](len(data) / size)
	copy(*a, Numbers[T](data))
	return nil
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
