package blend

import (
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

var similarityBuffers = sync.Pool{New: func() any { return new([]float32) }}

// search sets each archived ticket's cosine with the query, the newest first, and returns the highest by words alone.
func (n *neighbours) search(q *query, buffer *[]float32) (similarities []float32, byWords float32) {
	similarities = kernel.Grow(*buffer, len(n.saved.Tickets))
	*buffer = similarities
	clear(similarities)
	n.postings.fetch(q.single())
	newest, depth := n.saved.Count-1, n.depth(q.single())
	add := func(entries []entry) {
		for _, x := range entries {
			row := n.postings.at(x.id)
			spread(similarities, row[max(0, len(row)-depth):], newest, x.weight/q.length)
		}
	}
	add(q.words())
	if own, kept := n.numbers[q.key]; kept && q.Ticket.ID != "" {
		similarities[newest-own] = -2
	}
	byWords = f32.Max(similarities) * q.length * q.length
	add(q.single()[len(q.words()):])
	return similarities, byWords
}

// spread is the search's inner loop. It stands alone so that its variables stay in registers.
//
//go:noinline
func spread(similarities []float32, row []posting, newest int32, weight float32) {
	for _, p := range row {
		similarities[newest-p.ticket] += weight * p.weight
	}
}

// nextAbove is the first place, from a given one on, whose value is at least least; or else the length.
//
//go:noinline
func nextAbove(values []float32, from int, least float32) int {
	for i, value := range values[from:] {
		if value >= least {
			return from + i
		}
	}
	return len(values)
}

// depth is the most postings that may be read of each term, within the budget.
func (n *neighbours) depth(entries []entry) int {
	lengths := make([]int, len(entries))
	for i, x := range entries {
		lengths[i] = len(n.postings.at(x.id))
	}
	slices.Sort(lengths)
	left := searchBudget
	for i, length := range lengths {
		if each := left / (len(lengths) - i); length > each {
			return each
		}
		left -= length
	}
	return searchBudget
}
