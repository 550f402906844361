package blend

import (
	"slices"
	"sync"

	"github.com/tphakala/simd/i16"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// A search waits mostly for memory, so it works in 16 bits. cosineUnit stands for a cosine of 1, and leaves room for rounding.
const cosineUnit = 32000

// posting has the low 16 bits of a ticket's number, and above them a term's weight there, in 65,536ths.
// A sweep removes it before the numbers come round again.
type posting uint32

const _ = uint16(archiveSize + sweepTickets)

func newPosting(ticket int32, weight float32) posting {
	return posting(uint16(ticket)) | posting(min(weight*(1<<16)+0.5, 1<<16-1))<<16
}

func (p posting) age(newest int32) uint16 { return uint16(newest) - uint16(p) }

// cosines has a place for every age that a posting can have. Those beyond the archive await the sweep, and are never read.
type cosines [1 << 16]int16

var cosineBuffers = sync.Pool{New: func() any { return new(cosines) }}

// search sets the query's voters. It returns the highest cosine with an archived ticket, and the highest by words alone.
func (n *neighbours) search(q *query) (nearest, byWords float32) {
	all := cosineBuffers.Get().(*cosines)
	defer cosineBuffers.Put(all)
	kept, terms, newest := all[:n.size()], q.single(), n.saved.Count-1
	rows := n.saved.Postings.of(terms, make([][]posting, 0, usualTerms))
	shorten(rows, terms)
	clear(kept)
	own, isArchived := n.numbers[q.key]
	add := func(from, to int) (highest float32) {
		for i, row := range streamed(rows[from:to]) {
			all.spread(row, newest, uint32(terms[from+i].weight/q.length*cosineUnit+0.5))
		}
		if isArchived && q.Ticket.ID != "" {
			kept[newest-own] = 0
		}
		_, most := i16.MinMax(kept)
		return float32(most) / cosineUnit
	}
	byWords = add(0, len(q.words())) * q.length * q.length
	nearest = add(len(q.words()), len(terms))
	v := &q.voters
	v.ages = kernel.Above(v.ages[:0], kept, int16(leastLikeness*nearest*cosineUnit))
	v.similarities, v.holders = kernel.Grow(v.similarities, len(v.ages)), kernel.Grow(v.holders, len(v.ages))
	for i, age := range v.ages {
		v.similarities[i], v.holders[i] = float32(kept[age])*(1.0/cosineUnit), n.saved.Holders[n.slot(age)]
	}
	return nearest, byWords
}

// spread is the search's inner loop. It stands alone so that its variables stay in registers.
//
//go:noinline
func (c *cosines) spread(row []posting, newest int32, weight uint32) {
	for _, p := range row {
		c[p.age(newest)] += int16((weight*uint32(p>>16) + 1<<15) >> 16)
	}
}

// claim is a term's part of the budget. The heavy terms are the rare ones, which tell the nearest tickets from the rest.
func claim(x entry) float32 { return x.weight * x.weight * x.weight * x.weight }

// shorten cuts the terms' rows to their newest postings, so that all fit the budget.
func shorten(rows [][]posting, terms []entry) {
	type demand struct{ postings, claim float32 }
	long := make([]demand, 0, usualTerms)
	for i, x := range terms {
		long = append(long, demand{float32(len(rows[i])), claim(x)})
	}
	// Rows that fit their part of what is left leave the rest to the longer ones.
	left, depth := float32(searchBudget), float32(0) // in postings for a claim of 1
	for count := 0; len(long) > 0 && len(long) != count; {
		var claims float32
		for _, d := range long {
			claims += d.claim
		}
		depth, count = left/claims, len(long)
		long = slices.DeleteFunc(long, func(d demand) bool {
			fits := d.postings <= depth*d.claim
			left -= d.postings * truth(fits)
			return fits
		})
	}
	for i, x := range terms {
		if allowed := depth*claim(x) + 1; allowed < float32(len(rows[i])) {
			rows[i] = rows[i][len(rows[i])-int(allowed):]
		}
	}
}
