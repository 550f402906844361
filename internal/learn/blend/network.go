package blend

import (
	"runtime"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/ticket"
)

const (
	networkWidth = 32
	// networkTerms bounds the model's size. Terms beyond it share the earlier ones' vectors.
	networkTerms = 1 << 18

	termRate, expertRate = 0.3, 0.025
	// A step leaves out droppedTerms of every 256.
	droppedTerms = 77
)

// network is a classifier with one hidden layer. Unlike the linear ones it learns from terms in
// combination, such as a product at one site, and what it learns of an expert carries to their like.
type network struct {
	saved struct {
		Terms, Experts list[float32] // networkWidth each
		Steps          uint64
	}
	errors []float32 // by expert
	kept   []entry
}

type hiddenLayer [networkWidth]float32

func (n *network) Columns() []column {
	return []column{{Name: "network", Prior: 0.2, Reason: textReason}, {Name: "network: probability", Reason: textReason}}
}

func (n *network) Learn(e *event) {
	s := &n.saved
	for len(s.Experts) < e.experts*networkWidth {
		const spread = 0.3
		s.Experts = append(s.Experts, spread*(float32(join(1, uint64(len(s.Experts)))%2001)/1000-1))
	}
	switch e.Kind {
	case ticket.WasAssigned:
		n.step(lesson{int32(e.Expert), e.brief()}, hopWeight)
	case ticket.WasResolved:
		n.step(lesson{int32(e.Expert), e.entries}, 1)
		for _, past := range e.rehearsals {
			n.step(past, 1)
		}
	default:
	}
}

// term is a term's vector, or nil if it has none yet.
func (n *network) term(id int32) []float32 {
	if at := int(id%networkTerms) * networkWidth; at < len(n.saved.Terms) {
		return n.saved.Terms[at : at+networkWidth]
	}
	return nil
}

func (n *network) forward(entries []entry, hidden *hiddenLayer, probabilities []float32) {
	var fetched uint32 // as [rows.fetch] does
	for _, x := range entries {
		if vector := recast[uint32](n.term(x.id)); len(vector) > 0 {
			fetched += vector[0] + vector[networkWidth-1]
		}
	}
	runtime.KeepAlive(fetched)
	fill(hidden[:], 0.1)
	for _, x := range entries {
		f32.AddScaled(hidden[:], x.weight, n.term(x.id))
	}
	f32.ReLUInPlace(hidden[:])
	hidden[0] = 1 // the experts' bias
	f32.DotProductStrided(probabilities, n.saved.Experts, hidden[:], len(probabilities), networkWidth, networkWidth)
	softmax(probabilities)
}

func (n *network) step(l lesson, importance float32) {
	const leastError = 0.002
	s := &n.saved
	s.Steps++
	n.kept = n.kept[:0]
	highest := int32(0)
	for _, x := range l.entries {
		if join(s.Steps, uint64(x.id))%256 >= droppedTerms {
			n.kept = append(n.kept, entry{x.id, x.weight * 256 / (256 - droppedTerms)})
			highest = max(highest, x.id)
		}
	}
	s.Terms = extended(s.Terms, int(min(highest+1, networkTerms))*networkWidth)

	var hidden, back hiddenLayer
	n.errors = kernel.Grow(n.errors, len(s.Experts)/networkWidth)
	n.forward(n.kept, &hidden, n.errors)
	n.errors[l.expert]--
	for expert, e := range n.errors {
		if e > leastError || e < 0 {
			vector := s.Experts[expert*networkWidth:][:networkWidth]
			f32.AddScaled(back[:], e, vector)
			f32.AddScaled(vector, -expertRate*importance*e, hidden[:])
		}
	}
	for i, output := range hidden {
		back[i] *= truth(output > 0 && i > 0)
	}
	// Tickets that contradict each other must not drive the weights to infinity.
	const longestStep = 4
	importance *= min(1, longestStep/sqrt(f32.SumOfSquares(back[:])+1e-9))
	for _, x := range n.kept {
		f32.AddScaled(n.term(x.id), -termRate*importance*x.weight, back[:])
	}
}

func (n *network) Score(q *query, columns [][]float32) {
	n.forward(q.entries, new(hiddenLayer), columns[1][:q.experts])
	copy(columns[0], columns[1])
	probabilityScale.apply(columns[0], 1)
}

func (n *network) State() any { return &n.saved }

func (n *network) Restore(limits limits) bool {
	return len(n.saved.Experts) == limits.Experts*networkWidth && len(n.saved.Terms)%networkWidth == 0
}
