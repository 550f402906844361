package network

import "github.com/firsthop/firsthop/internal/learn/kernel"

// Backward adds the gradient of the last Forward, which was for training, given that of its log-odds.
func (p *Pass) Backward(gradient *Gradient, dOdds []float32) {
	pairs, shape := len(dOdds), p.net.Shape
	p.sumPooled(gradient)
	p.dxs.Resize(pairs, p.xs.Cols)
	p.head.backward(gradient.weights, p.dxs, p.dxq.Resize(pairs, p.xq.Cols), p.xs, p.xq, dOdds)

	s := p.x[ticketSide].channel(0)
	p.ds.Resize(s.Rows, shape.D).Clear()
	clear(p.dq.Resize(p.q.Rows, shape.channels()*shape.D).Data)
	p.backwardProfiles(gradient.weights, pairs)
	if shape.Attention {
		p.backwardProfileChannel(gradient.weights)
	}
	p.backwardTicket(gradient.weights, pairs)
	dq := p.dq.ColRange(0, shape.D)
	if shape.Attention {
		p.attention.backward(p.ds, dq, s, p.q.ColRange(0, shape.D))
	}

	for i, id := range p.sentence.IDs {
		if id != Unknown {
			gradient.addWord(id, p.ds.Row(i))
		}
	}
	for u, id := range p.distinct.ids {
		gradient.addWord(id, dq.Row(u))
	}
}

func (p *Pass) backwardProfiles(gradient []float32, pairs int) {
	p.profile.backward(gradient, p.dxq)
	dx := &p.dx[profileSide]
	for i := range pairs {
		x := p.paintProfile(i)
		dx.blank(x.length)
		p.profile.unpool(gradient, i, x, dx)
		for j, u := range p.slots[p.starts[i]:p.starts[i+1]] {
			addTo(p.dq.Row(int(u)), dx.word(j))
		}
	}
}

// backwardProfileChannel goes back through F_q = W_q A, and so starts the gradient of A.
func (p *Pass) backwardProfileChannel(gradient []float32) {
	d, words, wide := p.net.Shape.D, p.a.Cols, p.attention.a.Cols
	dfq := p.dq.ColRange(d, 2*d)
	kernel.MatMulAdd(p.net.toProfile.In(gradient).RowRange(0, words), p.a.T(), dfq)
	p.wideWeights.Resize(wide, d).Clear()
	copy(p.wideWeights.Data, p.net.toProfile.In(p.net.Weights).Data[:words*d])
	kernel.MatMul(p.attention.da.Resize(p.q.Rows, wide), dfq, p.wideWeights.T())
}

func (p *Pass) backwardTicket(gradient []float32, pairs int) {
	views := p.ticketViews(pairs)
	for i := views; i < pairs; i++ {
		addTo(p.dxs.Row(0), p.dxs.Row(i))
	}
	p.ticket.backward(gradient, kernel.View(p.dxs.Data, views, p.dxs.Cols))
	dx := &p.dx[ticketSide]
	for i := range views {
		x := p.paintTicket(i)
		dx.blank(x.length)
		p.ticket.unpool(gradient, i, x, dx)
		for word := range x.length {
			addTo(p.ds.Row(word), dx.word(word))
		}
		if p.net.Shape.Attention {
			p.backwardTicketChannel(gradient, i, dx.channel(1))
		}
	}
}

// backwardTicketChannel goes back through F_s = W_s A' for profile i, whose attention is in oneA.
func (p *Pass) backwardTicketChannel(gradient []float32, i int, dfs kernel.Matrix) {
	words := p.slots[p.starts[i]:p.starts[i+1]]
	kernel.MatMulAdd(p.net.toTicket.In(gradient).RowRange(0, len(words)), p.oneA, dfs)
	kernel.MatMul(p.dOneA.Resize(len(words), dfs.Rows), p.net.toTicket.In(p.net.Weights).RowRange(0, len(words)), dfs.T())
	for j, u := range words {
		addTo(p.attention.da.Row(int(u))[:dfs.Rows], p.dOneA.Row(j))
	}
}
