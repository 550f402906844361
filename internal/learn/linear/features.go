package linear

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/internal/parallel"
	"github.com/firsthop/firsthop/ticket"
)

const (
	maxWords    = 300 // of a title or a description
	maxFeatures = 200_000
	titleCount  = 2 // a word of the title counts as this many of the description
	fieldCount  = 6
)

// eachTerm visits a ticket's words, their parts, their pairs and its fields, with how much each counts.
// A pair or a field has no word.
func eachTerm(t ticket.Filed, visit func(hash uint32, word string, count int)) {
	read := func(s string, count int) {
		var previous uint32
		words := 0
		for token := range text.Tokens(text.Clean(s)) {
			if words++; words > maxWords {
				return
			}
			hash := hashOf(0, token.Word)
			visit(hash, token.Word, count)
			if words > 1 && !token.Unspaced {
				visit(hashOf(previous, token.Word), "", count)
			}
			previous = hash
			for part := range text.Parts(token.Spelling) {
				visit(hashOf(0, text.Fold(part)), token.Word, count)
			}
		}
	}
	field := func(name, value string) {
		if value != "" {
			visit(hashOf(hashOf(1, name), value), "", fieldCount)
		}
	}
	read(t.Title, titleCount)
	read(t.Description, 1)
	field("type", t.Type)
	field("reporter", t.Reporter)
	if t.Type != "" && t.Reporter != "" {
		field("type and reporter", t.Type+"\x00"+t.Reporter)
	}
	for name, value := range t.Fields {
		field(name, value)
	}
}

// hashOf continues from the hash of what came before.
func hashOf(before uint32, s string) uint32 {
	hash := text.Hash(uint64(before)<<32, s)
	return uint32((hash ^ hash>>32) * 0x9E3779B97F4A7C15 >> 32)
}

// row is a ticket's sparse vector. Until it is weighed, it holds its terms' hashes and counts.
type row struct {
	features []uint32
	values   []float32
}

// countTerms lists a ticket's distinct terms.
func countTerms(t ticket.Filed) row {
	terms := make([]uint64, 0, 2*maxWords)
	eachTerm(t, func(hash uint32, _ string, count int) { terms = append(terms, uint64(hash)<<32|uint64(count)) })
	slices.Sort(terms)
	r := row{make([]uint32, 0, len(terms)), make([]float32, 0, len(terms))}
	for i, term := range terms {
		if i == 0 || term>>32 != terms[i-1]>>32 {
			r.features, r.values = append(r.features, uint32(term>>32)), append(r.values, 0)
		}
		r.values[len(r.values)-1] += float32(uint32(term))
	}
	return r
}

// vocabulary turns terms into TF-IDF features. A term is known by its bucket: the top bits of its hash.
type vocabulary struct {
	Shift   uint8
	Buckets state.Array[uint32]  // one a feature, the most frequent first
	Rarity  state.Array[float32] // the inverse document frequency of each
	feature map[uint32]uint32    // by bucket
}

// newVocabulary keeps the most frequent terms of those that occur in two tickets or more.
func newVocabulary(rows []row) *vocabulary {
	terms := 0
	for _, r := range rows {
		terms += len(r.features)
	}
	const mostBits = 25
	v := &vocabulary{Shift: uint8(32 - min(mostBits, bits.Len(uint(terms))+6))}
	holders := make([]int32, 1<<(32-v.Shift))
	for _, r := range rows {
		for _, hash := range r.features {
			holders[hash>>v.Shift]++
		}
	}
	const tinyHistory = 100 // where a term's one ticket may be all that is known of an expert
	var buckets []uint32
	var counts []int32
	for bucket, count := range holders {
		if count > 1 || count == 1 && len(rows) < tinyHistory {
			buckets, counts = append(buckets, uint32(bucket)), append(counts, count)
		}
	}
	for _, i := range learn.Best(counts, maxFeatures) {
		v.Buckets = append(v.Buckets, buckets[i])
		v.Rarity = append(v.Rarity, float32(1+math.Log(float64(len(rows)+1)/float64(counts[i]+1))))
	}
	v.index()
	return v
}

func (v *vocabulary) index() {
	v.feature = make(map[uint32]uint32, len(v.Buckets))
	for feature, bucket := range v.Buckets {
		v.feature[bucket] = uint32(feature)
	}
}

// weigh turns counted terms into features of length 1, in place.
func (v *vocabulary) weigh(terms row) row {
	r := row{terms.features[:0], terms.values[:0]}
	f32.LogInPlace(terms.values)
	for i, hash := range terms.features {
		if feature, known := v.feature[hash>>v.Shift]; known {
			r.features, r.values = append(r.features, feature), append(r.values, (1+terms.values[i])*v.Rarity[feature])
		}
	}
	f32.Normalize(r.values, r.values)
	return r
}

// vectorise learns a vocabulary from the tickets, and returns each one's features.
func vectorise(ctx context.Context, tickets []*ticket.Ticket) (*vocabulary, []row, error) {
	const chunk = 256
	rows := make([]row, len(tickets))
	err := parallel.Chunks(ctx, len(rows), chunk, func(from, to int) {
		for i := from; i < to; i++ {
			rows[i] = countTerms(tickets[i].AsFiled())
		}
	})
	if err != nil {
		return nil, nil, err
	}
	v := newVocabulary(rows)
	err = parallel.Chunks(ctx, len(rows), chunk, func(from, to int) {
		for i := from; i < to; i++ {
			rows[i] = v.weigh(rows[i])
		}
	})
	return v, rows, err
}
