package dispatch

import (
	"slices"

	"github.com/firsthop/firsthop/internal/phrase"
)

// wording is a text in which many phrases are looked for, each without reading all of it.
type wording struct {
	words  []string
	places map[string][]int32
}

func newWording(text string) wording {
	w := wording{phrase.Words(text), map[string][]int32{}}
	for i, word := range w.words {
		w.places[word] = append(w.places[word], int32(i))
	}
	return w
}

// holds reports whether a phrase's words stand together. It looks only where the rarest of them does.
func (w wording) holds(text string) bool {
	wanted, rarest := phrase.Words(text), 0
	for i, word := range wanted {
		if len(w.places[word]) < len(w.places[wanted[rarest]]) {
			rarest = i
		}
	}
	return len(wanted) > 0 && slices.ContainsFunc(w.places[wanted[rarest]], func(place int32) bool {
		start := int(place) - rarest
		return start >= 0 && slices.Equal(w.words[start:min(start+len(wanted), len(w.words))], wanted)
	})
}
