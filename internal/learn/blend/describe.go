package blend

import (
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/profile"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/internal/parallel"
	"github.com/firsthop/firsthop/ticket"
)

const (
	describingWords = 20
	// describingTickets is how many of an expert's newest tickets their words are taken from.
	describingTickets = 60
)

// describe gives each expert the words of their profile.
func (l *ledger) describe(history []ticket.Ticket) {
	var tickets []profile.Ticket
	var sources []*ticket.Ticket
	taken := make([]int, len(l.Experts))
	for _, t := range slices.Backward(ticket.Resolutions(history)) {
		if expert := l.number(t.Resolver); taken[expert] < describingTickets {
			taken[expert]++
			tickets, sources = append(tickets, profile.Ticket{Expert: expert}), append(sources, t)
		}
	}
	texts := make([][]string, len(sources))
	parallel.For(len(sources), func(i int) { texts[i] = wordsOf(sources[i]) })
	var words []string
	ids := map[string]int32{}
	for i := range tickets {
		for _, word := range texts[i] {
			id, known := ids[word]
			if !known {
				id, ids[word], words = int32(len(words)), int32(len(words)), append(words, word)
			}
			tickets[i].Words = append(tickets[i].Words, id)
		}
	}
	for expert, best := range profile.Build(tickets, len(l.Experts), len(words), describingWords) {
		for _, word := range best {
			l.Experts[expert].Words = append(l.Experts[expert].Words, words[word.ID])
		}
	}
}

// extendProfile gives a new expert the words of their first tickets, until the next training.
func extendProfile(expert *learn.Expert, t *ticket.Ticket) {
	if len(expert.Words) >= describingWords {
		return
	}
	for _, word := range wordsOf(t) {
		if len(expert.Words) < describingWords && !slices.Contains(expert.Words, word) {
			expert.Words = append(expert.Words, word)
		}
	}
}

func wordsOf(t *ticket.Ticket) []string {
	const limit, bytes = 60, 500
	words := text.Words(limit, text.Truncate(t.Title, bytes), text.Truncate(t.Description, bytes), text.Truncate(t.Resolution, bytes))
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 2 || word[0] <= '9' && !text.IsIdentifier(word) })
}
