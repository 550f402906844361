package blend

import (
	"slices"

	"github.com/firsthop/firsthop/internal/learn/state"
)

const (
	// openTerms is how many terms are taken at first sight. Later ones must come twice,
	// which keeps a long history's serial numbers and chance pairs out of the tables.
	openTerms  = 200_000
	maxTerms   = 3_000_000
	waitSlots  = 1 << 20
	briefTerms = 80
)

// groupLengths are the lengths to which each group's weights are scaled.
var groupLengths = [groupCount]float32{wordTerms: 1, labelTerms: 0.5, timeTerms: 0.3, fieldTerms: 0.6, pairTerms: 0.6, gramTerms: 0.7}

// vocabulary numbers the terms, and counts the tickets that have each.
type vocabulary struct {
	Terms   index
	Tickets state.InPlace[int32]
	// Waiting holds fingerprints of terms that were seen once.
	Waiting state.InPlace[uint16]
}

// entry is the number of a term, or of an expert, with a weight.
type entry struct {
	id     int32
	weight float32
}

// vector holds a ticket's known terms with their TF-IDF weights, group after group.
type vector struct {
	entries []entry
	ends    [groupCount]int
	length  float32 // of the single terms, unknown terms included
}

func (v *vector) words() []entry { return v.entries[:v.ends[wordTerms]] }

// knownShare is the part of the words' squared length that lies in known words.
func (v *vector) knownShare() (share float32) {
	for _, word := range v.words() {
		share += word.weight * word.weight
	}
	return share / (groupLengths[wordTerms] * groupLengths[wordTerms])
}

// single returns all terms but the pairs and letter runs.
func (v *vector) single() []entry { return v.entries[:v.ends[fieldTerms]] }

// brief returns the single terms and, if the ticket is short, some or all of the others.
// It serves where all of a long ticket's would cost more than they add.
func (v *vector) brief() []entry {
	return v.entries[:max(v.ends[fieldTerms], min(len(v.entries), briefTerms))]
}

func (v *vocabulary) count(d *document) {
	v.Terms.findAll(d.terms)
	for group, terms := range d.groups {
		for i := range terms {
			t := &terms[i]
			if t.id < 0 && (group == labelTerms || v.admits(t.hash)) {
				t.id = v.add(t.hash)
			}
			if t.id >= 0 {
				v.Tickets[t.id]++
			}
		}
	}
}

// meet returns the numbers of a note's words, and takes in the new ones that it may.
func (v *vocabulary) meet(words []uint64) []int32 {
	for _, word := range words {
		if v.Terms.find(word) < 0 && v.admits(word) {
			v.add(word)
		}
	}
	return v.known(words)
}

func (v *vocabulary) add(hash uint64) int32 {
	id, _ := v.Terms.add(hash)
	v.Tickets = extended(v.Tickets, int(id)+1)
	return id
}

func (v *vocabulary) admits(hash uint64) bool {
	if len(v.Tickets) < openTerms {
		return true
	}
	v.Waiting = extended(v.Waiting, waitSlots)
	slot, fingerprint := &v.Waiting[hash>>16%waitSlots], uint16(hash>>48)|1
	seen := *slot == fingerprint
	*slot = fingerprint
	return seen && len(v.Tickets) < maxTerms
}

// weigh gives the vector of a document, when so many tickets have been counted.
// Unknown terms take their part of the length, so that strange text is similar to nothing.
func (v *vocabulary) weigh(d *document, tickets int32, buffer []entry) vector {
	v.Terms.findAll(d.terms)
	counts := make([]int32, 0, usualTerms) // read first, so that the waits for memory overlap
	for _, t := range d.terms {
		counts = append(counts, v.ticketsWith(t.id))
	}
	result := vector{entries: slices.Grow(buffer[:0], len(d.terms))}
	highest := roughLog(float32(tickets) + 2)
	for group, terms := range d.groups {
		from, squares := len(result.entries), float32(0)
		for i, t := range terms {
			weight := roughLog(1+t.weight) * (1 + highest - roughLog(float32(min(max(1, counts[i]), tickets+1))+1))
			squares += weight * weight
			if t.id >= 0 {
				result.entries = append(result.entries, entry{t.id, weight})
			}
		}
		counts = counts[len(terms):]
		factor := groupLengths[group] / sqrt(squares)
		for i := from; i < len(result.entries); i++ {
			result.entries[i].weight *= factor
		}
		result.ends[group] = len(result.entries)
		if group < pairTerms && len(terms) > 0 {
			result.length += groupLengths[group] * groupLengths[group]
		}
	}
	result.length = sqrt(result.length)
	return result
}

func (v *vocabulary) ticketsWith(term int32) int32 {
	if term < 0 {
		return 0
	}
	return v.Tickets[term]
}

// known returns the numbers of those words that are in the vocabulary.
func (v *vocabulary) known(words []uint64) []int32 {
	var ids []int32
	for _, word := range words {
		if id := v.Terms.find(word); id >= 0 {
			ids = append(ids, id)
		}
	}
	return ids
}
