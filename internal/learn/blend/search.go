package blend

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/tphakala/simd/i16"

	"github.com/firsthop/firsthop/internal/learn/state"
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

func (p posting) age(newest int32) int { return int(uint16(newest) - uint16(p)) }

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
			all.spread(row, uint16(newest), uint32(terms[from+i].weight/q.length*cosineUnit+0.5))
		}
		if isArchived && q.Ticket.ID != "" {
			kept[newest-own] = 0
		}
		_, most := i16.MinMax(kept)
		return float32(most) / cosineUnit
	}
	byWords = add(0, len(q.words())) * q.length * q.length
	nearest = add(len(q.words()), len(terms))
	q.voters = all.reaching(len(kept), max(1, int16(leastLikeness*nearest*cosineUnit)), q.voters)
	return nearest, byWords
}

// spread is the search's inner loop. It stands alone so that its variables stay in registers.
//
//go:noinline
func (c *cosines) spread(row []posting, newest uint16, weight uint32) {
	add := func(p *[2]uint16) { c[newest-p[0]] += int16(weight * uint32(p[1]) >> 16) }
	fours := state.Recast[[4][2]uint16](row)
	_ = c[0]
	for i := range fours {
		p := &fours[i]
		add(&p[0])
		add(&p[1])
		add(&p[2])
		add(&p[3])
	}
	for _, p := range state.Recast[[2]uint16](row[4*len(fours):]) {
		add(&p)
	}
}

// reaching appends the age and the value of each of the first count cosines that is at least least, which is above 0.
// It compares four at once in a word, and has one branch for 64.
func (c *cosines) reaching(count int, least int16, found []entry) []entry {
	const run, ones, toTop = 64, 0x0001_0001_0001_0001, 1<<45 | 1<<30 | 1<<15 | 1
	clear(c[count : count+run])
	lift := ones * uint64(1<<15-int(least)) // which sets the top bit of those that reach it
	runs := state.Recast[[run / 4]uint64](c[:count+run-1])
	for r := range runs {
		var reached uint64
		for i := 0; i < run/4; i += 4 {
			four := func(i int) uint64 { return (runs[r][i] + lift) & (ones << 15) * toTop >> 60 }
			reached = reached>>16 | (four(i)|four(i+1)<<4|four(i+2)<<8|four(i+3)<<12)<<48
		}
		for ; reached != 0; reached &= reached - 1 {
			age := uint16(r*run + bits.TrailingZeros64(reached))
			found = append(found, entry{int32(age), float32(c[age]) * (1.0 / cosineUnit)})
		}
	}
	return found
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
