package network

import (
	"sync"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/parallel"
)

// group is how many profiles share a pass: enough to spread the cost of reading the dense layers,
// few enough for their words to stay in the cache.
const group = 18

// Scorer scores tickets against a fixed list of profiles, on all cores. It is safe for concurrent use,
// for as long as the network's weights stay as they are.
type Scorer struct {
	profiles []Sentence
	encoded  kernel.Matrix // the profiles' vectors, in a network without attention
	passes   sync.Pool
}

// NewScorer prepares for the profiles.
func (n *Network) NewScorer(profiles []Sentence) *Scorer {
	s := &Scorer{profiles: profiles, passes: sync.Pool{New: func() any { return n.NewPass() }}}
	if !n.Shape.Attention {
		s.encoded = kernel.NewMatrix(len(profiles), n.profile.size())
		s.inGroups(len(profiles), group, func(pass *Pass, from, to int) {
			copy(s.encoded.RowRange(from, to).Data, pass.Encode(profiles[from:to]).Data)
		})
	}
	return s
}

// Score returns the log-odds of the chosen profiles, or of all if chosen is nil.
func (s *Scorer) Score(ticket Sentence, chosen []int) []float32 {
	profiles := s.profiles
	if chosen != nil {
		profiles = make([]Sentence, len(chosen))
		for i, place := range chosen {
			profiles[i] = s.profiles[place]
		}
	}
	odds := make([]float32, len(profiles))
	if chosen == nil && s.encoded.Rows > 0 {
		const cheapGroup = 600
		s.inGroups(len(odds), cheapGroup, func(pass *Pass, from, to int) {
			copy(odds[from:], pass.Match(ticket, s.encoded.RowRange(from, to)))
		})
		return odds
	}
	s.inGroups(len(odds), group, func(pass *Pass, from, to int) {
		copy(odds[from:], pass.Forward(ticket, profiles[from:to], Mode{}))
	})
	return odds
}

// Attention returns A for one profile: its words x the ticket's. The network must have attention.
func (s *Scorer) Attention(ticket Sentence, profile int) kernel.Matrix {
	var a kernel.Matrix
	s.inGroups(1, 1, func(pass *Pass, _, _ int) {
		pass.Forward(ticket, s.profiles[profile:][:1], Mode{})
		borrowed := pass.attentionTo(0)
		copy(a.Resize(borrowed.Rows, borrowed.Cols).Data, borrowed.Data)
	})
	return a
}

func (s *Scorer) inGroups(count, size int, job func(pass *Pass, from, to int)) {
	parallel.For((count+size-1)/size, func(i int) {
		pass := s.passes.Get().(*Pass)
		job(pass, i*size, min(count, (i+1)*size))
		s.passes.Put(pass)
	})
}
