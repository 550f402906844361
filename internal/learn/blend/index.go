package blend

import (
	"math/bits"
	"math/rand/v2"

	"github.com/firsthop/firsthop/internal/hugepages"
	"github.com/firsthop/firsthop/internal/learn/state"
)

// index numbers hashes in the order in which they were added. Unlike a map, it is small enough to
// stay in the cache, and can look for many hashes at once.
type index struct {
	Hashes state.InPlace[uint64]
	// slots hold one more than a hash's number. At least half are empty.
	slots []int32
	// scatter is random, so that nobody can write terms that crowd together.
	scatter uint64
}

func (x *index) home(hash uint64) int {
	at, _ := bits.Mul64(join(hash, x.scatter), uint64(len(x.slots)))
	return int(at)
}

// slot is where a hash is, or would go.
func (x *index) slot(hash uint64) *int32 {
	for at := x.home(hash); ; at = (at + 1) & (len(x.slots) - 1) {
		if slot := &x.slots[at]; *slot == 0 || x.Hashes[*slot-1] == hash {
			return slot
		}
	}
}

// find gives -1 for a hash that was never added.
func (x *index) find(hash uint64) int32 {
	if len(x.slots) == 0 {
		return -1
	}
	return *x.slot(hash) - 1
}

// findAll sets the numbers of the terms that have none yet. It takes one step for each of them, then
// a second for those that need it, and so on, so that the waits for memory overlap.
func (x *index) findAll(terms []term) {
	if len(x.Hashes) == 0 {
		return
	}
	type probe struct {
		term, slot int32
		found      uint64
	}
	probes := make([]probe, 0, usualTerms)
	for i := range terms {
		if terms[i].id < 0 {
			probes = append(probes, probe{term: int32(i), slot: int32(x.home(terms[i].hash))})
		}
	}
	for slots, hashes := x.slots, x.Hashes; len(probes) > 0; {
		for _, p := range probes {
			terms[p.term].id = slots[p.slot] - 1
		}
		for i := range probes {
			probes[i].found = hashes[max(terms[probes[i].term].id, 0)]
		}
		left := 0
		for _, p := range probes {
			t := &terms[p.term]
			probes[left] = probe{term: p.term, slot: (p.slot + 1) & int32(len(slots)-1)}
			left += int(min(p.found^t.hash, uint64(t.id+1), 1)) // without a branch: neither this term nor an empty slot
		}
		probes = probes[:left]
	}
}

func (x *index) add(hash uint64) (place int32, isNew bool) {
	if 2*len(x.Hashes) >= len(x.slots) {
		x.restore()
	}
	slot := x.slot(hash)
	if isNew = *slot == 0; isNew {
		x.Hashes = append(x.Hashes, hash)
		*slot = int32(len(x.Hashes))
	}
	return *slot - 1, isNew
}

// restore makes the slots, with room to grow.
func (x *index) restore() {
	const spare = 1 << 10 // so that a small index is nearly empty, and tells at once what it lacks
	x.scatter = rand.Uint64()
	size := 2 << bits.Len(uint(len(x.Hashes)+len(x.Hashes)/8+spare))
	x.slots = hugepages.Make[int32](size)
	slots := x.slots
	for i, hash := range x.Hashes { // each is new, so none need be compared
		at := x.home(hash)
		for slots[at] != 0 {
			at = (at + 1) & (size - 1)
		}
		slots[at] = int32(i + 1)
	}
}
