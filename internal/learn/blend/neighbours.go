package blend

import (
	"fmt"
	"strings"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// archiveSize is how many of the newest tickets can be neighbours.
	archiveSize = 40_000
	// searchBudget is how many postings one search reads: all of a rare term's, the newest of a common one's.
	searchBudget = 10_000
	// sweepTickets is how many it takes to sweep every term once.
	sweepTickets = archiveSize / 4
	excerptBytes = 240
	// leastLikeness is the share of the nearest ticket's similarity that another needs for a vote.
	leastLikeness = 0.3
)

// neighbours lets past tickets vote for their experts, each by its similarity and its age.
// An open ticket votes for whoever has it.
type neighbours struct {
	saved struct {
		// Ticket number n is at n % archiveSize of each.
		Keys                     state.InPlace[uint64]
		Holders                  state.InPlace[int32] // who resolved it, or has it
		Resolved                 state.InPlace[uint8]
		IDs, Titles, Resolutions rows[byte]

		Postings rows[posting] // by term, oldest first
		Count    int32
	}
	numbers map[uint64]int32 // by key
}

func (n *neighbours) Columns() []column {
	var columns []column
	for _, b := range ballots {
		columns = append(columns, column{
			Name: fmt.Sprintf("similar: votes, %g", b.halfLife), Prior: b.prior, Reason: "similar tickets",
			Say: func(_ *query, value float32) string {
				return sayShare("resolved or now has", voteScale.share(value), "of the most similar tickets")
			},
		})
	}
	return append(columns,
		column{Name: "similar: their nearest", Prior: 1.1, Reason: "similar tickets"},
		column{Name: "similar: their nearest lately", Reason: "similar tickets"},
		column{Name: "similar: the nearest"})
}

func (n *neighbours) Learn(e *event) {
	if e.isNew {
		n.add(e)
	}
	number, kept := n.numbers[e.key]
	if !kept {
		return
	}
	switch s, slot := &n.saved, number%archiveSize; {
	case e.Kind == ticket.WasResolved:
		s.Holders[slot], s.Resolved[slot] = int32(e.Expert), 1
		if e.Text != "" {
			*s.Resolutions.edit(slot) = excerpt(e.Text)
		}
	case e.Kind == ticket.WasAssigned && s.Resolved[slot] == 0:
		s.Holders[slot] = int32(e.Expert)
	}
}

func (n *neighbours) add(e *event) {
	s := &n.saved
	slot := s.Count % archiveSize
	s.Keys, s.Holders, s.Resolved = extended(s.Keys, int(slot)+1), extended(s.Holders, int(slot)+1), extended(s.Resolved, int(slot)+1)
	if s.Count >= archiveSize {
		delete(n.numbers, s.Keys[slot])
		n.sweep()
	}
	title := e.Ticket.Title
	if title == "" {
		title = e.Ticket.Description
	}
	s.Keys[slot], s.Holders[slot], s.Resolved[slot] = e.key, int32(e.Expert), 0
	*s.IDs.edit(slot), *s.Titles.edit(slot), *s.Resolutions.edit(slot) = []byte(e.Ticket.ID), excerpt(title), nil
	for _, x := range e.single() {
		row := s.Postings.edit(x.id)
		*row = append(*row, newPosting(s.Count, x.weight/e.length))
	}
	n.numbers[e.key] = s.Count
	s.Count++
}

// sweep drops the postings of tickets that have left the archive, from a few of the terms.
func (n *neighbours) sweep() {
	s := &n.saved
	for term := s.Count % sweepTickets; int(term) < s.Postings.count; term += sweepTickets {
		row, gone := s.Postings.at(term), 0
		for gone < len(row) && row[gone].age(s.Count) >= archiveSize {
			gone++
		}
		if gone > 0 {
			*s.Postings.edit(term) = row[gone:]
		}
	}
}

func excerpt(s string) []byte {
	if s = strings.TrimSpace(s); len(s) > excerptBytes {
		s = text.Truncate(s, excerptBytes) + "…"
	}
	return []byte(s)
}

func (n *neighbours) size() int { return len(n.saved.Keys) }

// slot is where the ticket of some age is kept.
func (n *neighbours) slot(age int32) int32 { return int32(uint32(n.saved.Count-1-age) % archiveSize) }

func (n *neighbours) Score(q *query, columns [][]float32) {
	if n.size() == 0 {
		return
	}
	nearest, byWords := n.search(q)
	q.familiarity = max(0, byWords) * q.knownShare()
	if nearest <= 0 {
		return
	}
	q.voters.vote(nearest, columns)
}

// similar lists the most similar of the tickets that an expert resolved and that voted.
func (n *neighbours) similar(q *query, expert, count int) []learn.Similar {
	s := &n.saved
	var slots []int32
	var similarities []float32
	for i, holder := range q.voters.holders {
		if slot := n.slot(q.voters.ages[i]); int(holder) == expert && s.Resolved[slot] != 0 {
			slots, similarities = append(slots, slot), append(similarities, min(q.voters.similarities[i], 1))
		}
	}
	var list []learn.Similar
	for _, i := range learn.Best(similarities, count) {
		said := func(texts *rows[byte]) string { return string(texts.at(slots[i])) }
		list = append(list, learn.Similar{ID: said(&s.IDs), Title: said(&s.Titles), Resolution: said(&s.Resolutions), Similarity: float64(similarities[i])})
	}
	return list
}

func (n *neighbours) State() any { return &n.saved }

func (n *neighbours) Restore(limits limits) bool {
	s := &n.saved
	if size := int(min(s.Count, archiveSize)); size <= 0 || len(s.Keys) != size || len(s.Holders) != size || len(s.Resolved) != size ||
		!leadWithin(s.Holders, limits.Experts) {
		return false
	}
	n.numbers = make(map[uint64]int32, n.size())
	for age := range int32(n.size()) {
		n.numbers[s.Keys[n.slot(age)]] = s.Count - 1 - age
	}
	return true
}
