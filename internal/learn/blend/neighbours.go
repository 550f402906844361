package blend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/learn"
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

	voteScale scale = 0.005
)

// neighbours lets past tickets vote for their experts, each by its similarity and its age.
// An open ticket votes for whoever has it.
type neighbours struct {
	saved struct {
		Tickets  []archived    // number n is at n % archiveSize
		Postings rows[posting] // by term, oldest first
		Count    int32
	}
	numbers map[uint64]int32 // by key
}

type archived struct {
	_                     struct{} `cbor:",toarray"`
	Key                   uint64
	Expert                int32
	Resolved              bool
	ID, Title, Resolution string
}

// A ballot weighs a ticket by its similarity, relative to the nearest, to the power 2^squarings.
var ballots = [...]struct {
	squarings int
	halfLife  float32
	prior     float32
}{{3, 2000, 0.5}, {2, 200, 1.3}, {4, 20000, 0}}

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
	switch t := &n.saved.Tickets[number%archiveSize]; {
	case e.Kind == ticket.WasResolved:
		t.Expert, t.Resolved = int32(e.Expert), true
		if e.Text != "" {
			t.Resolution = excerpt(e.Text)
		}
	case t.Resolved:
	case e.Kind == ticket.WasAssigned:
		t.Expert = int32(e.Expert)
	}
}

func (n *neighbours) add(e *event) {
	s := &n.saved
	slot := s.Count % archiveSize
	s.Tickets = extended(s.Tickets, int(slot)+1)
	if s.Count >= archiveSize {
		delete(n.numbers, s.Tickets[slot].Key)
		n.sweep()
	}
	title := e.Ticket.Title
	if title == "" {
		title = e.Ticket.Description
	}
	s.Tickets[slot] = archived{Key: e.key, Expert: int32(e.Expert), ID: e.Ticket.ID, Title: excerpt(title)}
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

func excerpt(s string) string {
	if s = strings.TrimSpace(s); len(s) > excerptBytes {
		return text.Truncate(s, excerptBytes) + "…"
	}
	return s
}

func (n *neighbours) aged(age int) *archived {
	return &n.saved.Tickets[(int(n.saved.Count)-1-age)%archiveSize]
}

func (n *neighbours) Score(q *query, columns [][]float32) {
	if len(n.saved.Tickets) == 0 {
		return
	}
	nearest, byWords := n.search(q)
	q.familiarity = max(0, byWords) * q.knownShare()
	if nearest <= 0 {
		return
	}
	theirNearest, lately := columns[len(ballots)], columns[len(ballots)+1]
	var totals [len(ballots)]float32
	for _, voter := range q.voters {
		age, similarity := voter.id, voter.weight
		t := n.aged(int(age))
		var powers [5]float32
		powers[0] = similarity / nearest
		for i := range len(powers) - 1 {
			powers[i+1] = powers[i] * powers[i]
		}
		for i := range ballots {
			vote := powers[ballots[i].squarings] * faded(age, ballots[i].halfLife)
			columns[i][t.Expert] += vote
			totals[i] += vote
		}
		theirNearest[t.Expert] = max(theirNearest[t.Expert], similarity)
		lately[t.Expert] = max(lately[t.Expert], similarity*faded(age, 500))
	}
	for i, total := range totals {
		const doubt = 0.05
		voteScale.apply(columns[i], total+doubt)
	}
	fill(columns[len(ballots)+2], nearest)
}

// similar lists the most similar of the tickets that an expert resolved and that voted.
func (n *neighbours) similar(q *query, expert, count int) []learn.Similar {
	var list []learn.Similar
	for _, voter := range q.voters {
		t, similarity := n.aged(int(voter.id)), voter.weight
		if int(t.Expert) != expert || !t.Resolved {
			continue
		}
		at := len(list)
		for at > 0 && list[at-1].Similarity < float64(min(similarity, 1)) {
			at--
		}
		if at < count {
			found := learn.Similar{ID: t.ID, Title: t.Title, Resolution: t.Resolution, Similarity: float64(min(similarity, 1))}
			list = slices.Insert(list, at, found)[:min(len(list)+1, count)]
		}
	}
	return list
}

func (n *neighbours) State() any { return &n.saved }

func (n *neighbours) Restore(limits limits) bool {
	s := &n.saved
	if s.Count <= 0 || len(s.Tickets) != int(min(s.Count, archiveSize)) ||
		slices.ContainsFunc(s.Tickets, func(t archived) bool { return !within(t.Expert, limits.Experts) }) {
		return false
	}
	n.numbers = make(map[uint64]int32, len(s.Tickets))
	for age := range s.Tickets {
		n.numbers[n.aged(age).Key] = s.Count - 1 - int32(age)
	}
	return true
}
