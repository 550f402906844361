package blend

import (
	"slices"
	"sync/atomic"
)

// memo keeps columns that many tickets share, such as the shares of one type, until something is learned.
// A key that meets another in its slot takes its place.
type memo [256]atomic.Pointer[remembered]

type remembered struct {
	key     uint64
	columns []float32
}

// fill sets columns by score, unless it has them already. A nil memo keeps nothing.
func (m *memo) fill(key uint64, columns [][]float32, score func()) {
	if m == nil {
		score()
		return
	}
	slot, size := &m[join(key, 0)%uint64(len(m))], len(columns[0])
	if kept := slot.Load(); kept != nil && kept.key == key && len(kept.columns) == size*len(columns) {
		for c, column := range columns {
			copy(column, kept.columns[c*size:])
		}
		return
	}
	score()
	slot.Store(&remembered{key, slices.Concat(columns...)})
}
