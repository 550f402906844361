package ticket

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"
)

// Sorted returns the tickets in filing order, and leaves its argument alone.
// Tickets filed at one moment keep their order. Undated ones come first, in the order of
// their ids' SHA-256, so that a file grouped by expert does not look like a desk that changed.
func Sorted(tickets []Ticket) []Ticket {
	order := make([]int32, len(tickets))
	hashes := make([][sha256.Size]byte, len(tickets))
	for i := range tickets {
		order[i] = int32(i)
		if tickets[i].Created.IsZero() {
			hashes[i] = sha256.Sum256([]byte(tickets[i].ID))
		}
	}
	slices.SortFunc(order, func(a, b int32) int {
		if c := tickets[a].Created.Compare(tickets[b].Created); c != 0 {
			return c
		}
		return cmp.Or(bytes.Compare(hashes[a][:], hashes[b][:]), cmp.Compare(a, b))
	})
	sorted := make([]Ticket, len(tickets))
	for i, from := range order {
		sorted[i] = tickets[from]
	}
	return sorted
}

// Resolutions returns the resolved tickets, in their order.
func Resolutions(tickets []Ticket) []*Ticket {
	var resolved []*Ticket
	for i := range tickets {
		if tickets[i].IsResolved() {
			resolved = append(resolved, &tickets[i])
		}
	}
	return resolved
}
