// Package hugepages makes large tables that the system backs with its largest pages. Filling one then
// takes a page fault for every 2 MB, not every 4 KB, and reading it at random misses the TLB less.
package hugepages

import "unsafe"

const pageBytes = 2 << 20

// Make is make([]T, n).
func Make[T any](n int) []T {
	table := make([]T, n)
	if size := n * int(unsafe.Sizeof(*new(T))); size >= pageBytes {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), size))
	}
	return table
}
