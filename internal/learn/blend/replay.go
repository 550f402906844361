package blend

import (
	"context"
	"sync"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/parallel"
	"github.com/firsthop/firsthop/ticket"
)

const (
	batchEvents = 2048
	// batchCandidates bounds the tables of the queries that wait in a batch.
	batchCandidates = 32_000
)

// replay learns a history event by event, and stops on the way to score the examples.
type replay struct {
	*Ranker
	history  []ticket.Ticket
	timeline []ticket.Event
	keys     []uint64
	// A ticket's document is kept from its first use to its last.
	documents []*document
	uses      []int32
	waiting   []*example // in the order of their moments
	// steps have passed the ledger. The signals take one batch of them while the ledger makes the next.
	batches    chan []step
	steps      []step
	candidates int
}

// step is an event, or else a query.
type step struct {
	event   *event
	query   *query
	example *example
}

func (p *replay) run(ctx context.Context, progress learn.Progress) error {
	p.batches = make(chan []step, 1)
	var signals sync.WaitGroup
	signals.Go(func() {
		for steps := range p.batches {
			p.follow(steps)
		}
	})
	defer signals.Wait()
	defer close(p.batches)

	p.prepare()
	for from := 0; from < len(p.timeline); from += batchEvents {
		if err := ctx.Err(); err != nil {
			return err
		}
		progress.Report("replaying the history", from, len(p.timeline))
		to := min(from+batchEvents, len(p.timeline))
		p.parse(from, to)
		for moment := from; moment < to; moment++ {
			for ; len(p.waiting) > 0 && p.waiting[0].moment == moment; p.waiting = p.waiting[1:] {
				p.ask(p.waiting[0])
			}
			if event := p.timeline[moment]; teaches(event) {
				t := p.history[event.Ticket].After(event)
				p.tell(p.ledger.events(p.keys[event.Ticket], &t, p.use(event.Ticket)))
			}
		}
		p.flush()
	}
	p.finish()
	progress.Report("replaying the history", len(p.timeline), len(p.timeline))
	return nil
}

func teaches(event ticket.Event) bool { return event.Kind != ticket.WasFiled && event.Hop < maxHops }

func (p *replay) prepare() {
	p.keys, p.uses, p.documents = make([]uint64, len(p.history)), make([]int32, len(p.history)), make([]*document, len(p.history))
	// Tickets that share an id, or have none and are alike, are still separate tickets.
	repeats := make(map[uint64]uint64, len(p.history))
	for i := range p.history {
		filed := p.history[i].AsFiled()
		key := keyOf(&filed)
		p.keys[i] = key + repeats[key]*0x9E3779B97F4A7C15
		repeats[key]++
	}
	for _, event := range p.timeline {
		p.uses[event.Ticket] += int32(truth(teaches(event)))
	}
	for _, x := range p.waiting {
		p.uses[x.ticket]++
	}
}

// parse makes the documents that a part of the timeline needs.
func (p *replay) parse(from, to int) {
	var needed []int32
	need := func(i int32) {
		if p.documents[i] == nil {
			p.documents[i], needed = &document{}, append(needed, i)
		}
	}
	for _, event := range p.timeline[from:to] {
		if teaches(event) {
			need(event.Ticket)
		}
	}
	for _, x := range p.waiting {
		if x.moment >= to {
			break
		}
		need(x.ticket)
	}
	parallel.For(len(needed), func(i int) { p.documents[needed[i]] = parseWhole(&p.history[needed[i]]) })
}

func (p *replay) use(i int32) *document {
	d := p.documents[i]
	if p.uses[i]--; p.uses[i] == 0 {
		p.documents[i] = nil
	}
	return d
}

func (p *replay) tell(events []*event) {
	for _, e := range events {
		p.steps = append(p.steps, step{event: e})
	}
}

func (p *replay) ask(x *example) {
	d := p.use(x.ticket)
	if len(p.ledger.names) == 0 {
		return
	}
	t := &p.history[x.ticket]
	filed := x.filed(t)
	if x.bare {
		d = new(document).parse(&filed, "")
	}
	q := p.ledger.query(p.keys[x.ticket], &filed, d, nil)
	resolver := t.Resolver
	if x.open {
		resolver = t.Route[len(t.Route)-1].Expert
	}
	x.resolver = p.ledger.number(resolver)
	switch {
	case resolver == filed.Reporter && q.reporter >= 0:
		x.resolver = q.reporter
	case x.resolver < 0:
		x.resolver = q.newcomer()
	}
	p.steps = append(p.steps, step{query: q, example: x})
	if p.candidates += q.candidates(); p.candidates > batchCandidates {
		p.flush()
	}
}

func (p *replay) flush() {
	p.batches <- p.steps
	p.steps, p.candidates = nil, 0
}

// follow takes each signal through the steps, side by side, and samples the examples among them.
func (p *replay) follow(steps []step) {
	var asked []step
	for _, s := range steps {
		if s.query != nil {
			asked = append(asked, s)
		}
	}
	parallel.For(len(asked), func(i int) { p.open(asked[i].query) })
	parallel.For(len(p.signals), func(i int) {
		for _, s := range steps {
			if s.event != nil {
				p.signals[i].Learn(s.event)
			} else {
				p.score(s.query, i)
			}
		}
	})
	parallel.For(len(asked), func(i int) {
		p.weigh(asked[i].query)
		asked[i].example.sample(asked[i].query)
		asked[i].query.close()
	})
}

// finish learns the hops and notes of open tickets that have no place in time,
// so that nothing in the history is new to [Ranker.Learn].
func (p *replay) finish() {
	for i := range p.history {
		t := &p.history[i]
		if !t.IsResolved() && len(t.Route) > 0 && p.ledger.hasNews(p.keys[i], t) {
			p.tell(p.ledger.events(p.keys[i], t, parseWhole(t)))
		}
		if len(p.steps) >= batchEvents {
			p.flush()
		}
	}
	p.flush()
	for i := range p.history {
		if filed := p.history[i].AsFiled(); keyOf(&filed) != p.keys[i] {
			p.ledger.record(keyOf(&filed), &p.history[i])
		}
	}
}
