package blend

import (
	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// rowWidth is how many experts have a weight for one term.
	rowWidth = 48
	// A wrong expert below leastError is left alone, and one below leastNewError gets no new weights.
	leastError, leastNewError = 0.01, 0.1

	probabilityScale scale = 1e-4
	textReason             = "text"
)

// classifier is a softmax over a ticket's terms that learns one ticket at a time. Its table is
// sparse: a step touches only the right expert and those who were wrongly likely.
type classifier struct {
	name  string
	prior float32
	// hops is the weight of a hop, beside a resolution's 1.
	hops float32
	rate float32
	// memory is how much of a weight's past gradients slows it down: 1 is AdaGrad, 0 a fixed rate.
	memory float32
	// activity, if above 0, is the half-life of the experts' shares that the scores start from.
	// The weights then learn only what the text adds, and stay right when someone leaves.
	activity float32
	// rehearsals is the most past tickets that it learns again with each new one.
	rehearsals int
	group      int

	saved struct {
		Weights  rows[weight]
		Activity []float32
	}
	errors  []float32 // by expert
	pending []int32
}

type weight struct {
	expert         int32
	value, squares float32
}

func (c *classifier) Columns() []Column {
	say := func(_ *Query, value float32) string {
		return "the ticket's words and labels alone give them " + percent(probabilityScale.percent(value))
	}
	return []Column{
		{Name: c.name, Prior: c.prior, Reason: textReason, Say: say},
		{Name: c.name + ": probability", Reason: textReason},
		{Name: c.name + ": sum", Prior: 1.6, Reason: textReason},
	}
}

func (c *classifier) Learn(e *Event) {
	importance := float32(1)
	if e.Kind == ticket.WasAssigned {
		importance = c.hops
	}
	if e.Kind == ticket.WasNoted || importance == 0 {
		return
	}
	s := &c.saved
	c.step(e.entries[:e.ends[c.group]], int32(e.Expert), e.experts, importance)
	if c.activity > 0 {
		s.Activity = extended(s.Activity, e.experts)
		left := faded(1, c.activity)
		for i, count := range s.Activity {
			s.Activity[i] = max(count*left, 1e-9)
		}
		s.Activity[e.Expert] += importance
	}
	for _, past := range e.rehearsals[:min(len(e.rehearsals), c.rehearsals)] {
		c.step(past.entries, past.expert, e.experts, 1)
	}
}

func (c *classifier) step(entries []entry, right int32, experts int, importance float32) {
	errors := kernel.Grow(c.errors, experts)
	c.errors = errors
	clear(errors)
	c.sum(entries, errors)
	c.predict(errors)
	errors[right]--
	if -errors[right] < leastError {
		return
	}
	c.pending = c.pending[:0]
	for expert, e := range errors {
		switch {
		case e > leastNewError || e < 0:
			c.pending = append(c.pending, int32(expert))
		case e < leastError:
			errors[expert] = 0
		}
	}
	for _, x := range entries {
		c.update(c.saved.Weights.edit(x.id), x.weight*importance)
	}
}

// update moves one term's weights, and gives a place to each pending expert who has none.
func (c *classifier) update(row *[]weight, x float32) {
	move := func(w *weight) {
		gradient := c.errors[w.expert] * x
		w.squares += c.memory * gradient * gradient
		w.value -= c.rate * gradient / sqrt(w.squares)
	}
	var found uint32
	cells := *row
	for i := range cells {
		if w := &cells[i]; c.errors[w.expert] != 0 {
			move(w)
			for p, expert := range c.pending {
				if expert == w.expert {
					found |= 1 << p
				}
			}
		}
	}
	for p, expert := range c.pending {
		if found&(1<<p) != 0 {
			continue
		}
		w := weight{expert: expert, squares: 0.1}
		move(&w)
		if len(*row) < rowWidth {
			*row = append(*row, w)
		} else if c.errors[expert] < 0 {
			*weakest(*row) = w
		}
	}
}

func weakest(row []weight) *weight {
	least := &row[0]
	for i := range row {
		if row[i].value*row[i].value < least.value*least.value {
			least = &row[i]
		}
	}
	return least
}

func (c *classifier) sum(entries []entry, scores []float32) {
	for _, x := range entries {
		for _, w := range c.saved.Weights.at(x.id) {
			scores[w.expert] += x.weight * w.value
		}
	}
}

// predict turns sums into probabilities.
func (c *classifier) predict(scores []float32) {
	if c.activity > 0 {
		const floor = 0.05
		for i, count := range c.saved.Activity {
			scores[i] += roughLog(1 + count/floor)
		}
	}
	softmax(scores)
}

func (c *classifier) Score(q *Query, columns [][]float32) {
	if len(c.saved.Weights) == 0 {
		return
	}
	scaled, probabilities, sums := columns[0][:q.experts], columns[1][:q.experts], columns[2][:q.experts]
	c.sum(q.entries[:q.ends[c.group]], probabilities)
	for i, sum := range probabilities {
		sums[i] = sum / 8
	}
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

func (c *classifier) Restore(limits Limits) bool {
	s := &c.saved
	return len(s.Activity) <= limits.Experts &&
		s.Weights.all(func(w *weight) bool { return within(w.expert, limits.Experts) && w.squares > 0 })
}
