package blend

import (
	"strings"

	"github.com/firsthop/firsthop/internal/learn/text"
)

// longestName is in words.
const longestName = 4

// mentions finds experts' names in a ticket's text and notes.
type mentions struct {
	saved struct {
		Names   index
		Experts []int32 // by name
		Count   int     // of the experts whose names are in
		Longest int     // of the names, in words
	}
}

func (m *mentions) Columns() []column {
	return []column{
		{Name: "named in the text", Prior: 0.5, Reason: "named", Say: saying("is named in the ticket")},
		{Name: "named in a note", Prior: 2, Reason: "named in a note", Say: saying("is named in a note")},
	}
}

func (m *mentions) Learn(e *event) {
	if e.Expert < m.saved.Count {
		return
	}
	m.saved.Count = e.Expert + 1
	name, _, _ := strings.Cut(e.Name, "@")
	var key uint64
	words := 0
	for token := range text.Tokens(name) {
		key, words = join(key, text.Hash(0, token.Word)), words+1
	}
	if key == 0 || text.IsStopWord(text.Fold(name)) {
		return
	}
	if _, isNew := m.saved.Names.add(key); isNew {
		m.saved.Experts = append(m.saved.Experts, int32(e.Expert))
		m.saved.Longest = max(m.saved.Longest, min(words, longestName))
	}
}

func (m *mentions) Score(q *query, columns [][]float32) {
	m.mark(q.Ticket.Title, columns[0])
	m.mark(q.Ticket.Description, columns[0])
	for _, hop := range q.Ticket.Route[:len(q.route)] {
		m.mark(hop.Note, columns[1])
	}
	for _, expert := range q.route {
		if expert >= 0 {
			columns[1][expert] = 0 // people sign their notes
		}
	}
}

func (m *mentions) mark(s string, column []float32) {
	var keys [longestName]uint64 // of the last one, two, ... words
	for token := range text.Tokens(text.Truncate(s, maxNoteBytes)) {
		copy(keys[1:], keys[:])
		keys[0] = 0
		word := text.Hash(0, token.Word)
		for i := range m.saved.Longest {
			keys[i] = join(keys[i], word)
			if place := m.saved.Names.find(keys[i]); place >= 0 {
				column[m.saved.Experts[place]] = 1
			}
		}
	}
}

func (m *mentions) State() any { return &m.saved }

func (m *mentions) Restore(limits limits) bool {
	m.saved.Names.restore()
	return m.saved.Longest <= longestName && len(m.saved.Experts) == len(m.saved.Names.Hashes) &&
		leadWithin(m.saved.Experts, limits.Experts)
}
