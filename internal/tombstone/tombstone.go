// Package tombstone recognises the names of forgotten people without holding those names.
package tombstone

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/phrase"
)

// Mark stands where a name stood.
const Mark = "[forgotten]"

// Stone is the hash of a name's words. Whoever guesses the name can confirm it.
type Stone struct {
	Words int    `json:"words"`
	Hash  uint64 `json:"hash,string"`
}

// Grave is a stone, with the confidential teams whose tickets the person had.
type Grave struct {
	Stone
	Teams []string `json:"teams,omitempty"`
}

// New makes a name's stone. Letter case, accents and punctuation do not count.
func New(name string) Stone { return stoneOf(slices.Collect(phrase.All(name))) }

func stoneOf(words []phrase.Word) Stone {
	joined := make([]byte, 0, 128)
	for _, word := range words {
		joined = append(append(joined, word.Text...), ' ')
	}
	sum := sha256.Sum256(joined)
	return Stone{len(words), binary.BigEndian.Uint64(sum[:])}
}

// Set is a number of stones. Its zero value is empty.
type Set struct {
	stones  map[Stone]*Grave
	lengths []int // in words, the longest first
}

// NewSet gathers the stones of some graves.
func NewSet(graves []Grave) Set {
	s := Set{stones: map[Stone]*Grave{}}
	for _, grave := range graves {
		s.stones[grave.Stone] = &grave
		s.lengths = append(s.lengths, grave.Words)
	}
	slices.Sort(s.lengths)
	s.lengths = slices.Compact(s.lengths)
	slices.Reverse(s.lengths)
	return s
}

// Has reports whether the whole of a name is forgotten.
func (s Set) Has(name string) bool { return len(s.stones) > 0 && s.stones[New(name)] != nil }

// Teams names the confidential teams of someone who is forgotten.
func (s Set) Teams(name string) []string {
	if !s.Has(name) {
		return nil
	}
	return s.stones[New(name)].Teams
}

// Scrub puts [Mark] wherever a forgotten name stands in a text as whole words.
func (s Set) Scrub(text string) string {
	if len(s.stones) == 0 {
		return text
	}
	words := slices.Collect(phrase.All(text))
	var scrubbed strings.Builder
	copied := 0
	for i := 0; i < len(words); i++ {
		for _, n := range s.lengths {
			if n > 0 && i+n <= len(words) && s.stones[stoneOf(words[i:i+n])] != nil {
				scrubbed.WriteString(text[copied:words[i].Start] + Mark)
				i += n - 1
				copied = words[i].End
				break
			}
		}
	}
	if copied == 0 {
		return text
	}
	return scrubbed.String() + text[copied:]
}
