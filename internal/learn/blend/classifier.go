package blend

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// rowWidth is how many experts have a weight for one term.
	rowWidth = 32
	// A wrong expert below leastError is left alone, and one below leastNewError gets no new weights.
	leastError, leastNewError = 0.015, 0.15

	probabilityScale scale = 1e-4
	textReason             = "text"
)

// classifier is a softmax over a ticket's terms that learns one ticket at a time. Its table is
// sparse: a step touches only the right expert and those who were wrongly likely.
type classifier struct {
	name string
	// The prior weights of its probability's logarithm, and of its plain sum.
	prior, sumPrior float32
	// hops is the weight of a hop, beside a resolution's 1.
	hops float32
	rate float32
	// memory is how much of a weight's past gradients slows it down: 1 is AdaGrad, 0 a fixed rate.
	memory float32
	// activity, if above 0, is the half-life of the experts' shares that the scores start from.
	// The weights then learn only what the text adds, and stay right when someone leaves.
	activity  float32
	rehearses bool
	// brief limits it to a long ticket's single terms.
	brief bool
	// bounced limits it to tickets that were passed on.
	bounced bool

	saved struct {
		Weights  rows[weight]
		Activity state.InPlace[float32]
	}
	start, errors []float32 // by expert
	pending       []int32
}

type weight struct {
	expert         int32
	value, squares float32
}

func (c *classifier) Columns() []column {
	say := func(_ *query, value float32) string {
		return sayShare("the ticket's words and labels alone give them", probabilityScale.share(value), "")
	}
	return []column{
		{Name: c.name, Prior: c.prior, Reason: textReason, Say: say},
		{Name: c.name + ": probability", Reason: textReason},
		{Name: c.name + ": sum", Prior: c.sumPrior, Reason: textReason},
	}
}

func (c *classifier) terms(v *vector) []entry {
	if c.brief {
		return v.brief()
	}
	return v.entries
}

func (c *classifier) Learn(e *event) {
	if c.bounced && len(e.senders()) == 0 {
		return
	}
	importance, entries := float32(1), c.terms(&e.vector)
	switch e.Kind {
	case ticket.WasResolved:
	case ticket.WasAssigned:
		importance, entries = c.hops, e.brief()
	default:
		return
	}
	c.step(lesson{int32(e.Expert), entries}, e.experts, importance)
	if s := &c.saved; c.activity > 0 {
		s.Activity = extended(s.Activity, e.experts)
		f32.Affine(s.Activity, s.Activity, faded(1, c.activity), 1e-9)
		s.Activity[e.Expert] += importance
		c.prepare()
	}
	if c.rehearses && len(e.rehearsals) > 0 {
		for _, past := range e.rehearsals[1:] { // it needs less of it than the network does
			c.step(past, e.experts, 1)
		}
	}
}

// prepare sets the log-odds that the scores start from.
func (c *classifier) prepare() {
	const floor = 0.05
	c.start = kernel.Grow(c.start, len(c.saved.Activity))
	f32.Affine(c.start, c.saved.Activity, 1/floor, 1)
	f32.LogInPlace(c.start)
}

func (c *classifier) step(l lesson, experts int, importance float32) {
	errors := kernel.Grow(c.errors, experts)
	c.errors = errors
	clear(errors)
	c.sum(l.entries, errors)
	c.predict(errors)
	errors[l.expert]--
	if -errors[l.expert] < leastError {
		return
	}
	c.pending = c.pending[:0]
	for expert, e := range errors {
		if e > leastNewError || e < 0 {
			c.pending = append(c.pending, int32(expert))
		} else if e < leastError {
			errors[expert] = 0
		}
	}
	for _, x := range l.entries {
		c.update(c.saved.Weights.edit(x.id), x.weight*importance)
	}
}

// update moves one term's weights, and gives a place to each pending expert who has none.
func (c *classifier) update(row *[]weight, x float32) {
	cells, errors := *row, c.errors
	// The cells to move are listed first, without a branch that the processor would guess wrong.
	var due [rowWidth + 1]uint8
	count := 0
	for i := range cells {
		due[count] = uint8(i)
		bits := math.Float32bits(errors[cells[i].expert])
		count += int((bits | -bits) >> 31)
	}
	for _, i := range due[:count] {
		c.move(&cells[i], x)
	}
	for _, expert := range c.pending {
		if slices.ContainsFunc(due[:count], func(i uint8) bool { return cells[i].expert == expert }) {
			continue
		}
		w := weight{expert: expert, squares: 0.1}
		c.move(&w, x)
		if len(*row) < rowWidth {
			*row = append(*row, w)
		} else if errors[expert] < 0 {
			*weakest(*row) = w
		}
	}
}

func (c *classifier) move(w *weight, x float32) {
	gradient := c.errors[w.expert] * x
	w.squares += c.memory * gradient * gradient
	w.value -= c.rate * gradient / sqrt(w.squares)
}

func weakest(row []weight) *weight {
	least := uint64(math.MaxUint64)
	for i := range row {
		least = min(least, uint64(math.Float32bits(row[i].value)<<1)<<8|uint64(i)) // by size, whatever the sign
	}
	return &row[uint8(least)]
}

func (c *classifier) sum(entries []entry, scores []float32) {
	for i, row := range streamed(c.saved.Weights.of(entries, make([][]weight, 0, usualTerms))) {
		addWeights(scores, row, entries[i].weight)
	}
}

// addWeights stands alone so that its variables stay in registers.
//
//go:noinline
func addWeights(scores []float32, row []weight, x float32) {
	for i := range row {
		scores[row[i].expert] += x * row[i].value
	}
}

// predict turns sums into probabilities.
func (c *classifier) predict(scores []float32) {
	f32.Add(scores[:len(c.start)], scores[:len(c.start)], c.start)
	softmax(scores)
}

func (c *classifier) Score(q *query, columns [][]float32) {
	if c.saved.Weights.count == 0 || c.bounced && len(q.route) == 0 {
		return
	}
	scaled, probabilities, sums := columns[0][:q.experts], columns[1][:q.experts], columns[2][:q.experts]
	c.sum(c.terms(&q.vector), probabilities)
	f32.Scale(sums, probabilities, 1.0/8)
	c.predict(probabilities)
	copy(scaled, probabilities)
	probabilityScale.apply(scaled, 1)
}

// pull is how far a term moves the classifier towards an expert.
func (c *classifier) pull(x entry, expert int) float32 {
	for _, w := range c.saved.Weights.at(x.id) {
		if int(w.expert) == expert {
			return x.weight * w.value
		}
	}
	return 0
}

func (c *classifier) State() any { return &c.saved }

func (c *classifier) Restore(limits limits) bool {
	s := &c.saved
	c.prepare()
	for _, w := range s.Weights.cells {
		if !within(w.expert, limits.Experts) || !(w.squares > 0) {
			return false
		}
	}
	return len(s.Activity) <= limits.Experts && s.Weights.widest() <= rowWidth
}
