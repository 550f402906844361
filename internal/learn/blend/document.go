package blend

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/ticket"
)

const (
	maxTitleWords = 40
	maxWords      = 160
	maxFields     = 32
	maxHops       = 64
	maxNoteWords  = 40
	maxNoteBytes  = 2000
	titleWeight   = 3
)

// A ticket's terms come in groups, each scaled on its own.
const (
	wordTerms  = iota
	labelTerms // the type and the reporter
	fieldTerms
	pairTerms
	groupCount
)

// The contexts in which shares of tickets are counted.
const (
	anyContext = iota
	typeContext
	familyContext // the first part of a type such as "Product/Component"
	reporterContext
	reporterTypeContext
	hourContext
	contextCount
)

type term struct {
	hash   uint64
	weight float32
}

// document is a ticket cut into terms. It depends on nothing that was learned.
type document struct {
	groups   [groupCount][]term
	contexts [contextCount]uint64 // zero where the ticket has none
	notes    [][]uint64           // the words of each hop's note, then of the resolution
}

// parser gathers the distinct terms of a ticket.
type parser struct {
	groups [groupCount][]term
	// slots is a hash table of the terms: one more than each one's place in its group.
	slots [4096]struct {
		hash  uint64
		place int32
	}
	used []int32
	// spellings, if set, is given each word.
	spellings map[uint64]string
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func parse(t *ticket.Filed, resolution string) *document {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	d := p.parse(t)
	for i, hop := range t.Route[:min(len(t.Route), maxHops)] {
		d.notes = append(d.notes, noteWords(hop.Note))
		if i == len(t.Route)-1 && hop.Note == resolution {
			resolution = ""
		}
	}
	d.notes = append(d.notes, noteWords(resolution))
	return d
}

func (p *parser) parse(t *ticket.Filed) *document {
	d := &document{}
	p.addText(t.Title, titleWeight, maxTitleWords)
	p.addText(t.Description, 1, maxWords)
	p.addLabels(t, d)
	for _, slot := range p.used {
		p.slots[slot].place = 0
	}
	p.used = p.used[:0]
	for g, terms := range p.groups {
		d.groups[g], p.groups[g] = slices.Clone(terms), terms[:0]
	}
	return d
}

func (p *parser) addText(s string, weight float32, limit int) {
	var previous uint64
	for token := range text.Tokens(text.Clean(s)) {
		if text.IsStopWord(token.Word) {
			continue
		}
		if limit--; limit < 0 {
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
		for part := range text.Parts(token.Spelling) {
			p.addWord(strings.ToLower(part), part, weight/2)
		}
	}
}

func (p *parser) addWord(word, spelling string, weight float32) uint64 {
	h := hash(0, word)
	p.add(wordTerms, h, weight)
	if p.spellings != nil && p.spellings[h] == "" {
		p.spellings[h] = spelling
	}
	return h
}

func (p *parser) addLabels(t *ticket.Filed, d *document) {
	label := func(context int, value string) {
		if value = strings.ToLower(strings.TrimSpace(value)); value != "" {
			d.contexts[context] = hash(uint64(context), value)
			p.add(labelTerms, d.contexts[context], 1)
		}
	}
	d.contexts[anyContext] = 1
	label(typeContext, t.Type)
	if end := strings.IndexAny(t.Type, `/>:|\`); end > 0 {
		label(familyContext, t.Type[:end])
	}
	label(reporterContext, t.Reporter)
	if d.contexts[typeContext] != 0 && d.contexts[reporterContext] != 0 {
		d.contexts[reporterTypeContext] = join(d.contexts[typeContext], d.contexts[reporterContext])
	}
	if !t.Created.IsZero() {
		d.contexts[hourContext] = join(hourContext, uint64(t.Created.UTC().Hour()/3))
	}
	if len(t.Fields) == 0 {
		return
	}
	names := slices.Sorted(maps.Keys(t.Fields))
	for _, name := range names[:min(len(names), maxFields)] {
		if value := strings.TrimSpace(text.Truncate(t.Fields[name], maxNoteBytes)); value != "" {
			p.add(fieldTerms, hash(hash(0, strings.ToLower(name)), strings.ToLower(value)), 1)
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
	p.groups[group] = append(p.groups[group], term{hash, weight})
	p.slots[at].hash, p.slots[at].place = hash+uint64(group), int32(len(p.groups[group]))
	p.used = append(p.used, int32(at))
}

func noteWords(note string) []uint64 {
	if note == "" {
		return nil
	}
	var hashes []uint64
	for _, word := range text.Words(maxNoteWords, text.Truncate(note, maxNoteBytes)) {
		if h := hash(0, word); !slices.Contains(hashes, h) {
			hashes = append(hashes, h)
		}
	}
	return hashes
}
