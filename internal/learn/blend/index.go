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
	Hashes state.Array[uint64]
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

// findAll sets the terms' numbers.
func (x *index) findAll(terms []term) {
	if len(x.Hashes) == 0 {
		return
	}
	// The first guesses do not depend on each other, so their waits for memory overlap.
	var guesses [64]int32
	for ; len(terms) > 0; terms = terms[min(len(terms), len(guesses)):] {
		some := terms[:min(len(terms), len(guesses))]
		for i := range some {
			guesses[i] = x.slots[x.home(some[i].hash)] - 1
		}
		var found [len(guesses)]uint64
		for i := range some {
			found[i] = x.Hashes[max(guesses[i], 0)]
		}
		for i := range some {
			if t := &some[i]; guesses[i] < 0 || found[i] == t.hash {
				t.id = guesses[i]
			} else {
				t.id = x.find(t.hash)
			}
		}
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
