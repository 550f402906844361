package cnn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/firsthop/firsthop/internal/learn/cnn/network"
	"github.com/firsthop/firsthop/internal/learn/nn"
)

const (
	// routeWeight is what an expert who passed a ticket on counts for, beside a drawn negative.
	// They are mostly right for tickets like it, so at full weight they would be ranked too low.
	routeWeight = 0.25
	// easy is the gradient below which a pair may be left out of the backward pass.
	easy = 0.06
	// wordDropout is the share of a ticket's words that each lesson hides.
	wordDropout = 0.2
)

// lesson makes one example's pairs and teaches them. It is one shard's scratch space and source of chance.
type lesson struct {
	*course
	random *rand.Rand

	ticket  network.Sentence
	drawn   []int
	sides   []network.Sentence // the resolver's first
	against []float32          // how much each side counts as a negative
	hard    []network.Sentence // the sides that are worth a backward pass
	kept    []keptSide
	dOdds   []float32
}

type keptSide struct {
	side   int
	weight float32
}

func (c *course) newLesson(seed uint64) *lesson {
	return &lesson{course: c, random: rand.New(rand.NewPCG(seed, 1))}
}

// pair sets up example i against its resolver, the experts who passed it on, and drawn ones.
func (l *lesson) pair(i int) {
	e := &l.examples[i]
	l.drawn = l.activity.draw(append(l.drawn[:0], e.resolver), i, l.negatives-len(e.passedOn), l.random)
	l.sides, l.against = l.sides[:0], l.against[:0]
	add := func(expert int, against float32) {
		l.sides, l.against = append(l.sides, l.side(expert, i, l.random)), append(l.against, against)
	}
	// The resolver can be drawn too. Leaving those draws out would bend the odds towards the busy.
	for at, expert := range l.drawn {
		if at == slices.Index(l.drawn, expert) {
			add(expert, float32(count(l.drawn[1:], expert)))
		}
	}
	for _, expert := range e.passedOn {
		add(expert, routeWeight)
	}
}

func count(values []int, value int) int {
	n := 0
	for _, v := range values {
		if v == value {
			n++
		}
	}
	return n
}

func (l *lesson) loss(i int, pass *network.Pass) float64 {
	l.pair(i)
	softplus := func(x float32) float64 { return max(float64(x), 0) + math.Log1p(math.Exp(-math.Abs(float64(x)))) }
	odds := pass.Forward(l.examples[i].ticket, l.sides, network.Mode{})
	loss := softplus(-odds[0])
	for side, x := range odds {
		loss += float64(l.against[side]) * softplus(x)
	}
	return loss
}

// teach adds example i's gradient, times scale. Most negatives are easy and have next to no gradient, so it
// scores every pair first, and goes on with an easy one only now and then, at a weight that keeps the mean.
func (l *lesson) teach(i int, pass *network.Pass, gradient *network.Gradient, scale float32) {
	l.pair(i)
	l.dropWords(l.examples[i].ticket)
	l.hard, l.kept = l.hard[:0], l.kept[:0]
	for side, odds := range pass.Forward(l.ticket, l.sides, network.Mode{}) {
		d := l.slope(side, odds)
		if chance := min(1, max(d, -d)/easy); l.random.Float32() < chance {
			l.hard, l.kept = append(l.hard, l.sides[side]), append(l.kept, keptSide{side, scale / chance})
		}
	}
	if len(l.hard) == 0 {
		return
	}
	l.dOdds = l.dOdds[:0]
	for at, odds := range pass.Forward(l.ticket, l.hard, network.Mode{Training: true, Dropout: float32(l.dropout), Random: l.random}) {
		l.dOdds = append(l.dOdds, l.kept[at].weight*l.slope(l.kept[at].side, odds))
	}
	pass.Backward(gradient, l.dOdds)
}

// slope is the gradient of the loss by one side's log-odds.
func (l *lesson) slope(side int, odds float32) float32 {
	d := l.against[side] * nn.Sigmoid(odds)
	if side == 0 {
		d -= nn.Sigmoid(-odds)
	}
	return d
}

// dropWords sets the lesson's ticket to the sentence less a few words, so that none is relied on alone.
func (l *lesson) dropWords(whole network.Sentence) {
	ids, offsets := l.ticket.IDs[:0], l.ticket.Offsets[:0]
	for i, id := range whole.IDs {
		if l.random.Float64() < wordDropout {
			continue
		}
		ids = append(ids, id)
		if whole.Offsets != nil {
			offsets = append(offsets, whole.Offsets[i*l.D:][:l.D]...)
		}
	}
	l.ticket = network.Sentence{IDs: ids, Offsets: offsets}
}
