package deep

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// remembered is how many of the newest resolved tickets are searched, at least.
	remembered = 8000
	voters     = 100
	// A vote fades with sharpness as the cosine falls, and halves with each halfLife of newer tickets.
	sharpness, halfLife = 10, 1500
)

// memory finds resolved tickets by their meaning. It is empty unless the vectors are BERT's.
type memory struct {
	mutex sync.RWMutex
	kept  memories
}

type memories struct {
	Tickets  []resolved           // oldest first
	Meanings state.Array[float32] // a row for each
	Dated    bool                 // or else their order says nothing of their age
}

type resolved struct{ ID, Title, Resolver, Resolution string }

type neighbour struct {
	resolved
	cosine, vote float64
}

func (m *memory) inUse() bool {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	return len(m.kept.Tickets) > 0
}

// add remembers a ticket, unless it is there already.
func (m *memory) add(t *ticket.Ticket, meaning []float32) {
	short := func(s string) string { return strings.Clone(text.Truncate(s, 300)) }
	entry := resolved{t.ID, short(t.Title), t.Resolver, short(t.Resolution)}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	kept := &m.kept
	if meaning == nil || slices.ContainsFunc(kept.Tickets, func(r resolved) bool { return r.ID == t.ID && (t.ID != "" || r == entry) }) {
		return
	}
	if forgotten := remembered / 8; len(kept.Tickets) >= remembered+forgotten {
		kept.Tickets, kept.Meanings = slices.Delete(kept.Tickets, 0, forgotten), slices.Delete(kept.Meanings, 0, forgotten*len(meaning))
	}
	kept.Tickets, kept.Meanings = append(kept.Tickets, entry), append(kept.Meanings, meaning...)
	kept.Dated = kept.Dated || !t.Created.IsZero() // undated ones come first in a history, and later as they happen
}

// nearest gives the tickets with the strongest votes first, other than the one with the given id.
func (m *memory) nearest(meaning []float32, id string) []neighbour {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	cosines := make([]float32, len(m.kept.Tickets))
	f32.DotProductStrided(cosines, m.kept.Meanings, meaning, len(cosines), len(meaning), len(meaning))
	strengths := make([]float64, len(cosines))
	for i, cosine := range cosines {
		strengths[i] = sharpness * float64(cosine)
		if m.kept.Dated {
			strengths[i] -= math.Ln2 * float64(len(cosines)-i) / halfLife
		}
	}
	var near []neighbour
	for _, i := range learn.Best(strengths, voters) {
		if t := m.kept.Tickets[i]; id == "" || t.ID != id {
			near = append(near, neighbour{t, float64(cosines[i]), math.Exp(strengths[i])})
		}
	}
	return near
}

func votes(near []neighbour, expert string) (sum float64) {
	for _, n := range near {
		if n.Resolver == expert {
			sum += n.vote
		}
	}
	return sum
}

func (m *memory) marshal() ([]byte, error) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	return state.Marshal(m.kept)
}

// unmarshal takes the size of a meaning.
func (m *memory) unmarshal(data []byte, size int) error {
	if err := state.Unmarshal(data, &m.kept); err != nil {
		return err
	}
	if len(m.kept.Meanings) != size*len(m.kept.Tickets) || !state.Finite(m.kept.Meanings) {
		return state.ErrInconsistent
	}
	return nil
}
