// Package modeltest damages a model's state by its parts, so that a fuzzer gets past the decoder to the loader's own checks.
package modeltest

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// State is a ranker's saved state. Its parts are grouped by their paths, in which all items of a list count as one.
type State struct {
	root  any
	paths []string
	parts map[string][]part
}

// part is a place in the tree.
type part struct {
	value any
	set   func(any)
}

// Bytes in a state may hold another state, or a row of them, each after its length in 8 bytes.
type (
	nested struct{ inner any }
	row    []any
)

// Parse takes a state apart.
func Parse(data []byte) *State {
	s := &State{root: unpack(data), parts: map[string][]part{}}
	s.index("", s.root, func(v any) { s.root = v })
	s.paths = slices.Sorted(maps.Keys(s.parts))
	return s
}

func unpack(v any) any {
	switch v := v.(type) {
	case map[any]any:
		for key, item := range v {
			v[key] = unpack(item)
		}
	case []any:
		for i, item := range v {
			v[i] = unpack(item)
		}
	case []byte:
		var inner map[any]any
		if cbor.Unmarshal(v, &inner) == nil && inner != nil {
			return &nested{unpack(inner)}
		} else if pieces := splitRow(v); len(pieces) > 1 {
			return pieces
		}
	}
	return v
}

func splitRow(data []byte) (pieces row) {
	for len(data) > 0 {
		if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8) {
			return nil
		}
		var piece any
		end := 8 + binary.LittleEndian.Uint64(data)
		if cbor.Unmarshal(data[8:end], &piece) != nil {
			return nil
		}
		pieces, data = append(pieces, unpack(piece)), data[end:]
	}
	return pieces
}

func (s *State) index(path string, v any, set func(any)) {
	switch v := v.(type) {
	case *nested:
		s.index(path, v.inner, func(item any) { v.inner = item })
		return
	case row:
		for i := range v {
			s.index(fmt.Sprint(path, "/", i), v[i], func(item any) { v[i] = item })
		}
		return
	case []any:
		for i := range v {
			s.index(path+"[]", v[i], func(item any) { v[i] = item })
		}
	case map[any]any:
		for _, key := range sortedKeys(v) {
			name, _ := key.(string)
			if name == "" || name[0] < 'A' || name[0] > 'Z' || len(v) > 20 { // a map's key, and no field
				name = "*"
			}
			s.index(path+"."+name, v[key], func(item any) { v[key] = item })
		}
	}
	s.parts[path] = append(s.parts[path], part{v, set})
}

func sortedKeys(m map[any]any) []any {
	return slices.SortedFunc(maps.Keys(m), func(a, b any) int { return slices.Compare(fmt.Append(nil, a), fmt.Append(nil, b)) })
}

// Damaged encodes the state with one change for every five bytes of edits, and says which. The state stays as it was.
func (s *State) Damaged(edits []byte) (data []byte, damage []string) {
	for ; len(edits) >= 5 && len(damage) < 8; edits = edits[5:] {
		path := s.paths[int(binary.BigEndian.Uint16(edits))%len(s.paths)]
		p := s.parts[path][int(edits[2])%len(s.parts[path])]
		defer p.set(p.value)
		p.set(changed(p.value, int(edits[3]), int(edits[4])))
		damage = append(damage, fmt.Sprintf("%s%d", path, edits[2:5]))
	}
	return pack(s.root), damage
}

func changed(v any, how, where int) any {
	numbers := []int64{0, 1, -1, 3, 1000, 1 << 16, 1 << 24, math.MaxInt32, math.MinInt32, 1 << 40, math.MaxInt64, int64(where)}
	floats := []float64{0, -1, 1e30, -1e30, 3e38, 1e-40, math.NaN(), math.Inf(1), float64(where)}
	switch v := v.(type) {
	case uint64, int64:
		return numbers[how%len(numbers)]
	case float64:
		return floats[how%len(floats)]
	case bool:
		return !v
	case string:
		return []string{"", "a", v + v, "\xff", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"}[how%6]
	case []any:
		return resized(v, how, 1)
	case []byte:
		if how %= 8 + len(numbers) + len(floats); how < 8 || len(v) < 4 {
			return resized(v, how, []int{4, 8}[how/4%2])
		}
		word := uint32(numbers[(how-8)%len(numbers)])
		if how >= 8+len(numbers) {
			word = math.Float32bits(float32(floats[how-8-len(numbers)]))
		}
		v = slices.Clone(v)
		binary.LittleEndian.PutUint32(v[where*(len(v)/4)/256*4:], word)
		return v
	}
	return nil
}

func resized[T any](list []T, how, item int) []T {
	item = min(item, len(list))
	return [][]T{list[:0], list[:len(list)-item], slices.Concat(list, list[:item]), slices.Concat(list, list)}[how%4]
}

func pack(v any) (data []byte) {
	switch v := v.(type) {
	case *nested:
		return pack(v.inner)
	case row:
		for _, piece := range v {
			packed := pack(piece)
			data = append(binary.LittleEndian.AppendUint64(data, uint64(len(packed))), packed...)
		}
		return data
	}
	data, _ = cbor.Marshal(v) // it came from CBOR
	return data
}

// MarshalCBOR implements [cbor.Marshaler].
func (n *nested) MarshalCBOR() ([]byte, error) { return cbor.Marshal(pack(n)) }

// MarshalCBOR implements [cbor.Marshaler].
func (r row) MarshalCBOR() ([]byte, error) { return cbor.Marshal(pack(r)) }
