// Package state turns a ranker's saved fields into bytes and back. Equal states give equal bytes,
// and fields are stored by name, so a later version can add one and still read older models.
package state

import (
	"bytes"
	"errors"
	"math"

	"github.com/fxamacker/cbor/v2"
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

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
