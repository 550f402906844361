package cnn

import (
	"maps"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/cnn/network"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/internal/learn/vectors"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// mostWords bounds what one text adds to the vectors and profiles.
	mostWords = 300
	// mostFields keeps an export with many columns from crowding out the text.
	mostFields = 8
	// mostVocabulary bounds the word table. Rarer words count as unknown.
	mostVocabulary = 100_000
)

// tag makes a word of a field's value. No word of a text has a colon.
func tag(name, value string) string {
	const longest = 100
	return text.Fold(text.Truncate(name, longest) + ":" + text.Truncate(value, longest))
}

// readTicket gives a ticket's words: its type, reporter and fields, then the keywords of its text.
func readTicket(t ticket.Filed) vectors.Document {
	var words []string
	if t.Type != "" {
		words = append(words, tag("type", t.Type))
		if parent, _, nested := strings.Cut(t.Type, "/"); nested {
			words = append(words, tag("type", parent))
		}
	}
	if t.Reporter != "" {
		words = append(words, tag("reporter", t.Reporter))
	}
	names := slices.Sorted(maps.Keys(t.Fields))
	for _, name := range names[:min(len(names), mostFields)] {
		words = append(words, tag(name, t.Fields[name]))
	}
	return readText(words, text.Clean(t.Title)+"\n"+text.Clean(t.Description))
}

// readResolution gives the words of how a ticket was resolved: failing a resolution, its notes merged.
func readResolution(t *ticket.Ticket) vectors.Document {
	resolution := t.Resolution
	for i := len(t.Route) - 1; i >= 0 && t.Resolution == "" && len(resolution) < text.MaxBytes; i-- {
		resolution += t.Route[i].Note + "\n"
	}
	return readText(nil, text.Clean(resolution))
}

func readText(words []string, cleaned string) vectors.Document {
	keywords := text.Keywords(cleaned)
	return vectors.Document{Text: cleaned, Words: append(words, keywords[:min(len(keywords), mostWords)]...)}
}

// lexicon turns words into the network's input.
type lexicon struct {
	words []string
	ids   map[string]int32
	space vectors.Space
}

func newLexicon(words []string) lexicon {
	l := lexicon{words: words, ids: make(map[string]int32, len(words))}
	for id, word := range words {
		l.ids[word] = int32(id)
	}
	return l
}

// vocabulary lists the words, the commonest first, and of equally common ones the newest first.
// A word met once is kept: a job that has failed once will fail again.
func vocabulary(documents []vectors.Document) []string {
	var words []string
	var counts []int32
	place := map[string]int{}
	for _, document := range slices.Backward(documents) {
		for _, word := range document.Words {
			at, known := place[word]
			if !known {
				at, place[word] = len(words), len(words)
				words, counts = append(words, word), append(counts, 0)
			}
			counts[at]++
		}
	}
	var kept []string
	for _, at := range learn.Best(counts, mostVocabulary) {
		kept = append(kept, strings.Clone(words[at])) // so that the model does not hold on to whole texts
	}
	return kept
}

func (l *lexicon) lookUp(document *vectors.Document) {
	document.IDs = make([]int32, len(document.Words))
	for i, word := range document.Words {
		id, known := l.ids[word]
		if !known {
			id = network.Unknown
		}
		document.IDs[i] = id
	}
}

// firstWords picks a document's first n distinct words: the known ones, and others if asked.
func firstWords(document vectors.Document, n int, unknownToo bool) (words []string, ids []int32) {
	for i, id := range document.IDs {
		if len(ids) == n {
			break
		}
		if id != network.Unknown && !slices.Contains(ids, id) ||
			id == network.Unknown && unknownToo && !slices.Contains(words, document.Words[i]) {
			words, ids = append(words, document.Words[i]), append(ids, id)
		}
	}
	return words, ids
}

// sentence gives the ticket's side of a pair, and its words.
func (l *lexicon) sentence(document vectors.Document, n int) (network.Sentence, []string) {
	words, ids := firstWords(document, n, true)
	offsets := l.space.Offsets(document.Text, words, ids)
	if offsets == nil { // then an unknown word would only take up a place
		words, ids = firstWords(document, n, false)
	}
	return network.Sentence{IDs: ids, Offsets: offsets}, words
}
