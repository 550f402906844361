package blend

import (
	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/state"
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
		Terms, Experts state.InPlace[float32] // networkWidth each
		Steps          uint64
	}
	errors []float32 // by expert
	kept   termRows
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

// termRows are a ticket's terms as rows of the table.
type termRows struct {
	rows    []uint32
	weights []float32
}

func (t *termRows) clear() { t.rows, t.weights = t.rows[:0], t.weights[:0] }

func (t *termRows) add(term int32, weight float32) {
	t.rows, t.weights = append(t.rows, uint32(term%networkTerms)), append(t.weights, weight)
}

func (n *network) forward(terms termRows, hidden *hiddenLayer, probabilities []float32) {
	for _, row := range terms.rows {
		kernel.Prefetch(n.saved.Terms[row*networkWidth:][:networkWidth])
	}
	fill(hidden[:], 0.1)
	kernel.AddFromRows(hidden[:], n.saved.Terms, terms.rows, terms.weights)
	f32.ReLUInPlace(hidden[:])
	hidden[0] = 1 // the experts' bias
	kernel.Dots(probabilities, n.saved.Experts, hidden[:])
	softmax(probabilities)
}

func (n *network) step(l lesson, importance float32) {
	const leastError = 0.002
	s := &n.saved
	s.Steps++
	n.kept.clear()
	highest := int32(0)
	for _, x := range l.entries {
		if join(s.Steps, uint64(x.id))%256 >= droppedTerms {
			n.kept.add(x.id, x.weight*256/(256-droppedTerms))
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
	f32.Scale(n.kept.weights, n.kept.weights, -termRate*importance)
	kernel.AddToRows(back[:], s.Terms, n.kept.rows, n.kept.weights)
}

func (n *network) Score(q *query, columns [][]float32) {
	q.termRows.clear()
	for _, x := range q.entries {
		if int(x.id%networkTerms)*networkWidth < len(n.saved.Terms) { // or else it has no vector yet
			q.termRows.add(x.id, x.weight)
		}
	}
	n.forward(q.termRows, new(hiddenLayer), columns[1][:q.experts])
	copy(columns[0], columns[1])
	probabilityScale.apply(columns[0], 1)
}

func (n *network) State() any { return &n.saved }

func (n *network) Restore(limits limits) bool {
	return len(n.saved.Experts) == limits.Experts*networkWidth && len(n.saved.Terms)%networkWidth == 0
}
