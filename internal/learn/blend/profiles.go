package blend

import "github.com/firsthop/firsthop/ticket"

const (
	profileWidth    = 32
	profileHalfLife = 2500

	profileScale scale = 0.005
)

// profiles is the paper's expert profile, kept by word and up to date: how many of each expert's
// tickets and notes have had a word lately. A word counts for more, the fewer experts share it.
type profiles struct {
	saved struct {
		Words rows[usage]
	}
}

type usage struct {
	expert, tick int32
	count        float32
}

func (u *usage) at(tick int32) float32 { return u.count * faded(tick-u.tick, profileHalfLife) }

func (u *usage) add(tick int32, count float32) { u.count, u.tick = u.at(tick)+count, tick }

func (p *profiles) Columns() []column {
	return []column{
		{Name: "profile: share", Prior: 0.6, Reason: "profile", Say: saying("the ticket's words are in their profile")},
		{Name: "profile: notes", Prior: 1.5, Reason: "notes", Say: saying("the notes' words are in their profile")},
	}
}

func (p *profiles) Learn(e *event) {
	for _, word := range e.words {
		p.add(word, e, 0.5)
	}
	if e.Kind != ticket.WasResolved {
		return
	}
	for _, x := range e.single() {
		p.add(x.id, e, 1)
	}
}

func (p *profiles) add(term int32, e *event, count float32) {
	row := p.saved.Words.edit(term)
	cells := *row
	for i := range cells {
		if cells[i].expert == int32(e.Expert) {
			cells[i].add(e.tick, count)
			return
		}
	}
	fresh := usage{int32(e.Expert), e.tick, count}
	if len(cells) < profileWidth {
		*row = append(*row, fresh)
		return
	}
	weakest, least := 0, cells[0].at(e.tick)
	for i := range cells {
		if count := cells[i].at(e.tick); count < least {
			weakest, least = i, count
		}
	}
	cells[weakest] = fresh
}

func (p *profiles) Score(q *query, columns [][]float32) {
	share, notes := columns[0], columns[1]
	var weights float32
	p.saved.Words.fetch(q.single())
	for _, x := range q.single() {
		weights += p.divide(x, q, share)
	}
	profileScale.apply(share, weights+0.1)
	weights = 0
	for _, word := range q.noteWords {
		weights += p.divide(entry{word, 1}, q, notes)
	}
	profileScale.apply(notes, weights+1)
}

// divide shares a term's weight, times its rarity, among the experts by their uses of it, and returns that amount.
func (p *profiles) divide(x entry, q *query, column []float32) float32 {
	row := p.saved.Words.at(x.id)
	if len(row) == 0 {
		return 0
	}
	var counts [profileWidth]float32
	total := float32(1)
	for i := range row {
		counts[i] = row[i].at(q.tick)
		total += counts[i]
	}
	amount := x.weight * roughLog(float32(1+min(q.experts, 2*profileWidth))/float32(len(row)))
	each := amount / total
	for i := range row {
		column[row[i].expert] += each * counts[i]
	}
	return amount
}

func (p *profiles) State() any { return &p.saved }

func (p *profiles) Restore(limits limits) bool {
	return p.saved.Words.widest() <= min(profileWidth, limits.Experts) && leadWithin(p.saved.Words.cells, limits.Experts)
}
