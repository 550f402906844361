package hugepages

import (
	"slices"
	"testing"
	"unsafe"
)

func TestATableIsZerosThatStartAtAPage(t *testing.T) {
	for _, n := range []int{0, 5, pageBytes / 16, pageBytes / 8, 3*pageBytes/8 + 1} {
		table := Make[uint64](n)
		if !slices.Equal(table, make([]uint64, n)) || cap(table) != n {
			t.Errorf("a table of %d has %d elements and room for %d, or is not empty", n, len(table), cap(table))
		}
		if n > 5 && uintptr(unsafe.Pointer(&table[0]))%pageBytes != 0 {
			t.Errorf("a table of %d starts at %p", n, &table[0])
		}
	}
}
