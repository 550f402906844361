package network

import (
	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// Pass scores one ticket against several profiles. It is one goroutine's scratch space,
// and stops allocating once it has met its largest input.
type Pass struct {
	net             *Network
	ticket, profile towerRun
	head            headRun
	attention       attention

	sentence Sentence
	distinct rowSet  // the profiles' words
	slots    []int32 // each profile's words, as rows of distinct
	starts   []int   // where each profile begins in slots
	same     []int32

	x, dx       [2]canvas     // the ticket's and a profile's
	q, fq       kernel.Matrix // each distinct word's vector, and its attention channel
	a           kernel.Matrix // attention, for each distinct word
	oneA, dOneA kernel.Matrix // attention, for one profile
	xs, xq      kernel.Matrix // the towers' outputs
	dxs, dxq    kernel.Matrix
	ds, dq      kernel.Matrix // dq holds both channels
	odds        []float32
	wideWeights kernel.Matrix
}

const ticketSide, profileSide = 0, 1

// NewPass returns scratch space for the network.
func (n *Network) NewPass() *Pass {
	p := &Pass{
		net: n, ticket: n.ticket.newRun(), profile: n.profile.newRun(), head: n.head.newRun(),
		distinct: newRowSet(n.Words.Rows),
	}
	for _, canvases := range []*[2]canvas{&p.x, &p.dx} {
		canvases[ticketSide] = newCanvas(n.Shape, n.Shape.N, n.ticket.stride())
		canvases[profileSide] = newCanvas(n.Shape, n.Shape.M, n.profile.stride())
	}
	return p
}

// Forward returns the log-odds that each profile's expert resolves the ticket.
// Sentences have at most n and m words. The result lasts until the next call.
func (p *Pass) Forward(ticket Sentence, profiles []Sentence, mode Mode) []float32 {
	p.lookUpTicket(ticket)
	p.lookUpProfiles(profiles)
	if p.net.Shape.Attention {
		p.attend()
	}
	return p.judge(p.encodeTicket(len(profiles), mode), p.encodeProfiles(len(profiles), mode), mode)
}

// Encode returns the profiles' vectors, which in a network without attention are the same for every ticket.
// The result lasts until the next call.
func (p *Pass) Encode(profiles []Sentence) kernel.Matrix {
	p.lookUpProfiles(profiles)
	return p.encodeProfiles(len(profiles), Mode{})
}

// Match is Forward for profiles that went through Encode.
func (p *Pass) Match(ticket Sentence, encoded kernel.Matrix) []float32 {
	p.lookUpTicket(ticket)
	return p.judge(p.encodeTicket(encoded.Rows, Mode{}), encoded, Mode{})
}

// attentionTo gathers A for profile i: its words x the ticket's.
func (p *Pass) attentionTo(i int) kernel.Matrix {
	words := p.slots[p.starts[i]:p.starts[i+1]]
	p.oneA.Resize(len(words), p.a.Cols)
	for j, u := range words {
		copy(p.oneA.Row(j), p.a.Row(int(u)))
	}
	return p.oneA
}

func (p *Pass) lookUpTicket(ticket Sentence) {
	p.sentence = ticket
	p.x[ticketSide].begin(len(ticket.IDs))
	s := p.x[ticketSide].channel(0)
	for i, id := range ticket.IDs {
		if id == Unknown {
			clear(s.Row(i))
		} else {
			copy(s.Row(i), p.net.Words.Row(int(id)))
		}
		if len(ticket.Offsets) > 0 {
			addTo(s.Row(i), ticket.Offsets[i*s.Cols:])
		}
	}
}

func (p *Pass) lookUpProfiles(profiles []Sentence) {
	p.distinct.reset()
	p.slots, p.starts = p.slots[:0], append(p.starts[:0], 0)
	for _, profile := range profiles {
		for _, id := range profile.IDs {
			p.slots = append(p.slots, p.distinct.add(id))
		}
		p.starts = append(p.starts, len(p.slots))
	}
	p.q.Resize(len(p.distinct.ids), p.net.Shape.D+normColumns)
	for u, id := range p.distinct.ids {
		copy(p.q.Row(u), p.net.Words.Row(int(id)))
	}
}

// attend computes A, and F_q = W_q A.
func (p *Pass) attend() {
	s := p.x[ticketSide].channel(0)
	p.same = p.same[:0]
	for i, id := range p.sentence.IDs {
		slot := int32(-1)
		if id != Unknown && (len(p.sentence.Offsets) == 0 || isZero(p.sentence.Offsets[i*s.Cols:][:s.Cols])) {
			slot = p.distinct.find(id)
		}
		p.same = append(p.same, slot)
	}
	p.a = p.attention.forward(s, p.q, p.same)
	kernel.MatMul(p.fq.Resize(p.q.Rows, s.Cols), p.a, p.net.toProfile.In(p.net.Weights).RowRange(0, s.Rows))
}

// paintTicket completes the ticket's canvas for profile i, with F_s = W_s A'.
func (p *Pass) paintTicket(i int) *canvas {
	if p.net.Shape.Attention {
		a := p.attentionTo(i)
		kernel.MatMul(p.x[ticketSide].channel(1), a.T(), p.net.toTicket.In(p.net.Weights).RowRange(0, a.Rows))
	}
	return &p.x[ticketSide]
}

func (p *Pass) paintProfile(i int) *canvas {
	x, d, words := &p.x[profileSide], p.net.Shape.D, p.slots[p.starts[i]:p.starts[i+1]]
	x.begin(len(words))
	for j, u := range words {
		copy(x.word(j)[:d], p.q.Row(int(u)))
		if p.net.Shape.Attention {
			copy(x.word(j)[d:], p.fq.Row(int(u)))
		}
	}
	return x
}

// ticketViews is how many different canvases the ticket has: without attention, one serves every pair.
func (p *Pass) ticketViews(pairs int) int {
	if p.net.Shape.Attention {
		return pairs
	}
	return 1
}

func (p *Pass) encodeTicket(pairs int, mode Mode) kernel.Matrix {
	views := p.ticketViews(pairs)
	p.ticket.begin(views, mode.Training)
	for i := range views {
		p.ticket.pool(i, p.paintTicket(i))
	}
	xs := p.ticket.output(mode)
	if views < pairs {
		xs.Rows, xs.RowStride = pairs, 0
	}
	return xs
}

func (p *Pass) encodeProfiles(pairs int, mode Mode) kernel.Matrix {
	p.profile.begin(pairs, mode.Training)
	for i := range pairs {
		p.profile.pool(i, p.paintProfile(i))
	}
	return p.profile.output(mode)
}

func (p *Pass) judge(xs, xq kernel.Matrix, mode Mode) []float32 {
	p.xs, p.xq, p.odds = xs, xq, kernel.Grow(p.odds, xq.Rows)
	p.head.forward(p.odds, xs, xq, mode)
	return p.odds
}

func isZero(values []float32) bool {
	for _, value := range values {
		if value != 0 {
			return false
		}
	}
	return true
}
