// Package hugepages makes large tables that the system backs with its largest pages. Filling one then
// takes a page fault for every 2 MB, not every 4 KB, and reading it at random misses the TLB less.
package hugepages

import "unsafe"

const pageBytes = 2 << 20

// Make is make([]T, n), for a T whose size is a power of two.
func Make[T any](n int) []T {
	size := int(unsafe.Sizeof(*new(T)))
	if n*size < pageBytes/2 {
		return make([]T, n)
	}
	// Only whole pages can be huge. The room around them is never touched, so it costs nothing.
	perPage, pages := pageBytes/size, (n*size+pageBytes-1)/pageBytes
	table := make([]T, (pages+1)*perPage)
	table = table[int(-uintptr(unsafe.Pointer(&table[0]))%pageBytes)/size:]
	advise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), pages*pageBytes))
	return table[:n:n]
}
