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

func (p posting) age(newest int32) int { return int(uint16(newest) - uint16(p)) }

var cosineBuffers = sync.Pool{New: func() any { return new([]int16) }}

// search sets the query's voters. It returns the highest cosine with an archived ticket, and the highest by words alone.
func (n *neighbours) search(q *query) (nearest, byWords float32) {
	buffer, postings := cosineBuffers.Get().(*[]int16), &n.saved.Postings
	defer cosineBuffers.Put(buffer)
	*buffer = kernel.Grow(*buffer, (len(n.saved.Tickets)+scanRun-1)/scanRun*scanRun)
	clear(*buffer)
	cosines := (*buffer)[:len(n.saved.Tickets)] // the newest first
	postings.fetch(q.single())
	newest, depth := n.saved.Count-1, n.depth(q.single())
	own, isArchived := n.numbers[q.key]
	add := func(entries []entry) (highest float32) {
		for _, x := range entries {
			row := postings.at(x.id)
			if allowed := depth*claim(x) + 1; allowed < float32(len(row)) {
				row = row[len(row)-int(allowed):]
			}
			spread(cosines, row, newest, uint32(x.weight/q.length*cosineUnit+0.5))
		}
		if isArchived && q.Ticket.ID != "" {
			cosines[newest-own] = 0
		}
		_, most := i16.MinMax(cosines)
		return float32(most) / cosineUnit
	}
	byWords = add(q.words()) * q.length * q.length
	nearest = add(q.single()[len(q.words()):])
	q.voters = reaching(q.voters, *buffer, max(1, int16(leastLikeness*nearest*cosineUnit)))
	return nearest, byWords
}

// spread is the search's inner loop. It stands alone so that its variables stay in registers.
//
//go:noinline
func spread(cosines []int16, row []posting, newest int32, weight uint32) {
	for _, p := range row {
		if age := p.age(newest); age < len(cosines) { // or else it awaits the sweep
			cosines[age] += int16((weight*uint32(p>>16) + 1<<15) >> 16)
		}
	}
}

// scanRun is how many cosines are compared at once, four to a word.
const scanRun = 16

// reaching appends the place and the value of each cosine that is at least least, which is above 0.
func reaching(found []entry, cosines []int16, least int16) []entry {
	const ones = 0x0001_0001_0001_0001
	lift := ones * uint64(1<<15-int(least)) // which sets the top bit of those that reach it
	runs := recast[[scanRun / 4]uint64](cosines)
	for run := range runs {
		words := &runs[run]
		if ((words[0]+lift)|(words[1]+lift)|(words[2]+lift)|(words[3]+lift))&(ones<<15) == 0 {
			continue
		}
		for place := run * scanRun; place < (run+1)*scanRun; place++ {
			if cosines[place] >= least {
				found = append(found, entry{int32(place), float32(cosines[place]) / cosineUnit})
			}
		}
	}
	return found
}

// claim is a term's part of the budget. The heavy terms are the rare ones, which tell the nearest tickets from the rest.
func claim(x entry) float32 { return x.weight * x.weight * x.weight * x.weight }

// depth is how many postings may be read for a claim of 1, within the budget.
func (n *neighbours) depth(entries []entry) float32 {
	type demand struct{ postings, claim float32 }
	demands := make([]demand, 0, 2*maxWords)
	for _, x := range entries {
		demands = append(demands, demand{float32(len(n.saved.Postings.at(x.id))), claim(x)})
	}
	// Rows that fit their part of what is left leave the rest to the longer ones.
	left, depth := float32(searchBudget), float32(0)
	for count := 0; len(demands) > 0 && len(demands) != count; {
		var claims float32
		for _, d := range demands {
			claims += d.claim
		}
		depth, count = left/claims, len(demands)
		demands = slices.DeleteFunc(demands, func(d demand) bool {
			fits := d.postings <= depth*d.claim
			left -= d.postings * truth(fits)
			return fits
		})
	}
	return depth
}
