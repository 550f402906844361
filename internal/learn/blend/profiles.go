package blend

import (
	"math"

	"github.com/firsthop/firsthop/ticket"
)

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
	expert int32
	// count is a float with 16 bits of fraction, and 16 of exponent that the [era] is added to.
	count uint32
}

// An era lasts one half-life. Old uses do not fade: new ones are worth more, twice as much each era.
// So reading a count takes no arithmetic but on its exponent.
type era struct {
	exponent uint32
	worth    float32 // of one use now, from 1 to 2
}

const spareBits = 7 // of a float32's fraction

func eraAt(tick int32) era {
	return era{uint32(tick/profileHalfLife) << 16, 1 / faded(tick%profileHalfLife, profileHalfLife)}
}

func (e era) read(count uint32) float32 {
	const least = (127 - 60) << 16 // keeps clear of denormal numbers
	return math.Float32frombits(uint32(max(int32(count-e.exponent), least)) << spareBits)
}

func (e era) write(count float32) uint32 {
	return (math.Float32bits(count)+1<<(spareBits-1))>>spareBits + e.exponent
}

func (p *profiles) Columns() []column {
	return []column{
		{Name: "profile: share", Prior: 0.6, Reason: "profile", Say: saying("the ticket's words are in their profile")},
		{Name: "profile: notes", Prior: 1.5, Reason: "notes", Say: saying("the notes' words are in their profile")},
	}
}

func (p *profiles) Learn(e *event) {
	now := eraAt(e.tick)
	for _, word := range e.words {
		p.add(word, int32(e.Expert), now, 0.5)
	}
	if e.Kind != ticket.WasResolved {
		return
	}
	for i := range streamed(p.saved.Words.of(e.single(), make([][]usage, 0, usualTerms))) {
		p.add(e.entries[i].id, int32(e.Expert), now, 1)
	}
}

func (p *profiles) add(term, expert int32, now era, uses float32) {
	row := p.saved.Words.edit(term)
	cells, weakest := *row, uint64(math.MaxUint64)
	for i := range cells {
		count := now.read(cells[i].count)
		if cells[i].expert == expert {
			cells[i].count = now.write(count + uses*now.worth)
			return
		}
		weakest = min(weakest, uint64(math.Float32bits(count))<<8|uint64(i))
	}
	if fresh := (usage{expert, now.write(uses * now.worth)}); len(cells) < profileWidth {
		*row = append(*row, fresh)
	} else {
		cells[uint8(weakest)] = fresh
	}
}

func (p *profiles) Score(q *query, columns [][]float32) {
	profileScale.apply(columns[0], p.divide(q.single(), q, columns[0])+0.1)
	if len(q.noteWords) > 0 {
		profileScale.apply(columns[1], p.divide(q.noteWords, q, columns[1])+1)
	}
}

// divide shares each term's weight, times its rarity, among the experts by their uses of it, and returns the sum.
func (p *profiles) divide(terms []entry, q *query, column []float32) (sum float32) {
	now := eraAt(q.tick)
	for i, row := range streamed(p.saved.Words.of(terms, make([][]usage, 0, usualTerms))) {
		if len(row) > 0 {
			amount := terms[i].weight * roughLog(float32(1+min(q.experts, 2*profileWidth))/float32(len(row)))
			now.divide(amount, row, column)
			sum += amount
		}
	}
	return sum
}

func (e era) divide(amount float32, row []usage, column []float32) {
	var counts [profileWidth]float32
	total := e.worth
	for i := range row {
		counts[i] = e.read(row[i].count)
		total += counts[i]
	}
	each := amount / total
	for i := range row {
		column[row[i].expert] += each * counts[i]
	}
}

func (p *profiles) State() any { return &p.saved }

func (p *profiles) Restore(limits limits) bool {
	return p.saved.Words.widest() <= min(profileWidth, limits.Experts) && leadWithin(p.saved.Words.cells, limits.Experts)
}
