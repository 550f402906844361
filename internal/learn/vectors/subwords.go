package vectors

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/state"
)

const (
	shortestGram = 3
	longestGram  = 6
	longestWord  = 40 // characters that count; the rest of a long identifier says little
)

// subwords is fastText's space. It gives an unseen word a vector from its character n-grams.
type subwords struct {
	D       int
	Hashes  state.Array[uint32]  // of the n-grams, in order
	Vectors state.Array[float32] // len(Hashes) x D
}

func (s *subwords) validate() error {
	if s.D < 1 || len(s.Vectors)%s.D != 0 || len(s.Vectors)/s.D != len(s.Hashes) {
		return state.ErrInconsistent
	}
	return nil
}

func (s *subwords) offsets(words []string, ids []int32) []float32 {
	if !slices.Contains(ids, -1) {
		return nil
	}
	offsets := newMatrix(len(words), s.D)
	for i, word := range words {
		if ids[i] >= 0 {
			continue
		}
		hashes := gramHashes(word)
		if known := s.find(hashes); len(known) > 0 {
			s.add(offsets.row(i), known)
			// A word that is mostly strange stays near zero, where unknown words are.
			resize(offsets.row(i), length*float32(math.Sqrt(float64(len(known))/float64(len(hashes)))))
		}
	}
	return offsets.values
}

func (s *subwords) matrix() matrix { return matrix{s.Vectors, s.D} }

// find returns the rows of the n-grams that it knows.
func (s *subwords) find(hashes []uint32) []int32 {
	var rows []int32
	for _, hash := range hashes {
		if row, known := slices.BinarySearch(s.Hashes, hash); known {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func (s *subwords) add(sum []float32, rows []int32) {
	vectors := s.matrix()
	for _, row := range rows {
		f32.Add(sum, sum, vectors.row(int(row)))
	}
}

// gramHashes returns the FNV-1a hashes of the distinct n-grams of "<word>".
func gramHashes(word string) []uint32 {
	letters := []rune("<" + word + ">")
	letters = letters[:min(len(letters), longestWord)]
	hashes := make([]uint32, 0, (longestGram-shortestGram+1)*len(letters))
	for from := range letters {
		hash := uint32(2166136261)
		for i, letter := range letters[from:min(len(letters), from+longestGram)] {
			hash = (hash ^ uint32(letter)) * 16777619
			if i+1 >= shortestGram {
				hashes = append(hashes, hash)
			}
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
