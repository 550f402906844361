package blend

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/ticket"
)

const (
	maxWords = 80
	// The leading words, and all identifiers, are also read by their letters.
	leadingWords = 10
	maxGrams     = 100
	maxFields    = 32
	maxHops      = 64
	maxNoteWords = 40
	maxNoteBytes = 2000
	titleWeight  = 2
	// Few tickets have more than usualTerms.
	usualTerms = 4*maxWords + maxGrams
)

// A ticket's terms come in groups, each scaled on its own.
const (
	wordTerms  = iota
	labelTerms // the type and the reporter
	timeTerms
	fieldTerms
	pairTerms
	gramTerms
	groupCount
)

// The contexts in which shares of tickets are counted.
const (
	anyContext = iota
	typeContext
	familyContext // the first part of a type such as "Product/Component"
	reporterContext
	hourContext
	contextCount
)

type term struct {
	hash   uint64
	weight float32
	id     int32 // in the vocabulary, or -1 until it is found there
}

// document is a ticket cut into terms.
type document struct {
	groups   [groupCount][]term
	contexts [contextCount]uint64 // zero where the ticket has none
	notes    [][]uint64           // the words of each hop's note, then of the resolution
	terms    []term               // holds the groups
	// spellings, if set before the parsing, is given each word.
	spellings map[uint64]string
}

// parser gathers the distinct terms of a ticket.
type parser struct {
	groups [groupCount][]term
	// slots is a hash table of the terms: one more than each one's place in its group.
	slots [1024]struct {
		hash  uint64
		place int32
	}
	used      []int32
	words     int
	spellings map[uint64]string // the document's
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

// parse sets the document, and reuses its memory.
func (d *document) parse(t *ticket.Filed, resolution string) *document {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	p.parse(t, d)
	for i, hop := range t.Route[:min(len(t.Route), maxHops)] {
		d.notes = append(d.notes, noteWords(hop.Note))
		if i == len(t.Route)-1 && hop.Note == resolution {
			resolution = ""
		}
	}
	d.notes = append(d.notes, noteWords(resolution))
	return d
}

func (p *parser) parse(t *ticket.Filed, d *document) {
	*d = document{terms: d.terms[:0], spellings: d.spellings}
	p.words, p.spellings = 0, d.spellings
	p.addText(t.Title, titleWeight, maxWords/2)
	p.addText(t.Description, 1, maxWords)
	p.addLabels(t, d)
	d.terms = slices.Grow(d.terms, len(p.used))
	for _, slot := range p.used {
		p.slots[slot].place = 0
	}
	p.used = p.used[:0]
	for g, terms := range p.groups {
		d.terms = append(d.terms, terms...)
		d.groups[g], p.groups[g] = d.terms[len(d.terms)-len(terms):], terms[:0]
	}
}

// addText reads s until the ticket has limit words.
func (p *parser) addText(s string, weight float32, limit int) {
	var previous uint64
	for token := range text.Tokens(text.Clean(s)) {
		if text.IsStopWord(token.Word) {
			continue
		}
		if p.words++; p.words > limit {
			return
		}
		word := p.addWord(token.Word, token.Spelling, weight)
		if token.Unspaced {
			previous = 0
			continue
		}
		if previous != 0 {
			p.add(pairTerms, join(previous, word), weight)
		}
		previous = word
		if p.words <= leadingWords || text.IsIdentifier(token.Word) {
			p.addGrams(token.Word)
		}
		for part := range text.Parts(token.Spelling) {
			// The 71 of site_71 has nothing to do with that of error_71.
			if len(part) > 3 || part[0] > '9' {
				p.addWord(strings.ToLower(part), part, weight/2)
			}
		}
	}
}

// addGrams adds each run of four bytes in the word and the spaces around it. They tell that
// Job_593 is like Job_594, and a misspelt or inflected word like the plain one.
func (p *parser) addGrams(word string) {
	run := uint32(' ')
	for i := 0; i <= len(word) && len(p.groups[gramTerms]) < maxGrams; i++ {
		run <<= 8
		if i < len(word) {
			run |= uint32(word[i])
		}
		if i >= 2 {
			p.add(gramTerms, join(gramTerms, uint64(run)), 1)
		}
	}
}

func (p *parser) addWord(word, spelling string, weight float32) uint64 {
	h := text.Hash(0, word)
	p.add(wordTerms, h, weight)
	if p.spellings != nil && p.spellings[h] == "" {
		p.spellings[h] = spelling
	}
	return h
}

func (p *parser) addLabels(t *ticket.Filed, d *document) {
	label := func(context int, value string) {
		if value = strings.ToLower(strings.TrimSpace(value)); value != "" {
			d.contexts[context] = text.Hash(uint64(context), value)
			p.add(labelTerms, d.contexts[context], 1)
		}
	}
	d.contexts[anyContext] = 1
	label(typeContext, t.Type)
	if end := strings.IndexAny(t.Type, `/>:|\`); end > 0 {
		label(familyContext, t.Type[:end])
	}
	label(reporterContext, t.Reporter)
	if !t.Created.IsZero() {
		d.contexts[hourContext] = join(hourContext, uint64(t.Created.UTC().Hour()/3))
		day := t.Created.UTC().Weekday()
		p.add(timeTerms, d.contexts[hourContext], 1)
		p.add(timeTerms, text.Hash(uint64(t.Created.UTC().Hour()), "hour"), 1)
		p.add(timeTerms, text.Hash(uint64(truth(day == time.Saturday || day == time.Sunday)), "weekend"), 1)
	}
	if len(t.Fields) == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(t.Fields))
	for _, name := range names[:min(len(names), maxFields)] {
		if value := strings.TrimSpace(text.Truncate(t.Fields[name], maxNoteBytes)); value != "" {
			p.add(fieldTerms, text.Hash(text.Hash(0, strings.ToLower(name)), strings.ToLower(value)), 1)
		}
	}
}

func (p *parser) add(group int, hash uint64, weight float32) {
	const size = uint64(len(p.slots))
	at := hash >> 20 % size
	for ; p.slots[at].place != 0; at = (at + 1) % size {
		if p.slots[at].hash == hash+uint64(group) {
			p.groups[group][p.slots[at].place-1].weight += weight
			return
		}
	}
	if group == wordTerms && len(p.groups[group]) >= 2*maxWords {
		return
	}
	p.groups[group] = append(p.groups[group], term{hash, weight, -1})
	p.slots[at].hash, p.slots[at].place = hash+uint64(group), int32(len(p.groups[group]))
	p.used = append(p.used, int32(at))
}

func noteWords(note string) []uint64 {
	if note == "" {
		return nil
	}
	var hashes []uint64
	for _, word := range text.Words(maxNoteWords, text.Truncate(note, maxNoteBytes)) {
		if h := text.Hash(0, word); !slices.Contains(hashes, h) {
			hashes = append(hashes, h)
		}
	}
	return hashes
}
