// Package state turns a ranker's saved fields into bytes and back. Equal states give equal bytes,
// and fields are stored by name, so a later version can add one and still read older models.
package state

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/fxamacker/cbor/v2"

	"github.com/firsthop/firsthop/internal/hugepages"
)

// ErrInconsistent is for a loader that finds sizes or indexes which do not fit together.
var ErrInconsistent = errors.New("its parts do not fit together")

var (
	encoder = must(cbor.EncOptions{Sort: cbor.SortBytewiseLexical, Time: cbor.TimeRFC3339Nano}.UserBufferEncMode())
	decoder = must(cbor.DecOptions{
		MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32, UTF8: cbor.UTF8DecodeInvalid,
	}.DecMode())
)

// Marshal encodes the exported fields of v as CBOR.
func Marshal(v any) ([]byte, error) {
	var data bytes.Buffer // the library's own would be copied, and then stay in a pool
	err := encoder.MarshalToBuffer(v, &data)
	return data.Bytes(), err
}

// Unmarshal is the inverse of [Marshal].
func Unmarshal(data []byte, v any) error { return decoder.Unmarshal(data, v) }

// Array is a slice of numbers that is stored as one block of little-endian bytes,
// which loads at the speed of a copy.
type Array[T int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64] []T

// MarshalBinary implements [encoding.BinaryMarshaler].
func (a Array[T]) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []T(a))
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (a *Array[T]) UnmarshalBinary(data []byte) error {
	size := int(unsafe.Sizeof(T(0)))
	if len(data)%size != 0 {
		return fmt.Errorf("an array of %d bytes cannot hold numbers of %d: %w", len(data), size, ErrInconsistent)
	}
	*a = hugepages.Make[T](len(data) / size)
	if littleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1; littleEndian {
		copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*a))), len(data)), data)
		return nil
	}
	_, err := binary.Decode(data, binary.LittleEndian, []T(*a))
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

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
