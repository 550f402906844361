package blend

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// The mixer learns from the newest tickets, asked at most maxViews times each.
	exampleTickets, exampleCount, maxViews = 8000, 8000, 3
	bouncedCount                           = 5000
	// freshShare of the examples are ranked when they were filed. The rest are ranked from an earlier
	// state, up to a staleShare of the history before, as by a model that was trained and then left alone.
	freshShare, staleShare, maxLag = 0.35, 0.06, 1500
	// bareShare of the examples are text alone, as when someone types a question.
	bareShare = 0.04
	// An example has a row for each on the short list, and tailRows that stand for all the other candidates.
	shortlistSize, tailRows = 16, 12
)

// example is a ticket whose expert is known, ranked at an earlier moment.
type example struct {
	ticket int32
	moment int // its place in the timeline
	// bounce, for a ticket that was passed on, is the hop that followed.
	bounce *ticket.Event
	bare   bool
	open   bool // its answer is whoever has it now
	seed   uint64

	resolver    int // as a candidate
	familiarity float32
	// x has a row for each sampled candidate, the newcomer first.
	x      kernel.Matrix
	priors []float32 // log-odds, raised for a row that stands for several candidates
	target []float32 // the probabilities to learn
	answer int       // the resolver's row
	weight float32
}

// plan chooses the examples, newest ticket first.
func plan(history []ticket.Ticket, timeline []ticket.Event, random *rand.Rand) (filed, bounced []*example) {
	filings := make([]int, len(history))
	for moment, event := range timeline {
		if event.Kind == ticket.WasFiled {
			filings[event.Ticket] = moment
		}
	}
	reach := min(int(staleShare*float64(len(history))), maxLag)
	before := func(i int32) int {
		if random.Float64() < freshShare {
			return filings[i]
		}
		return filings[max(0, int(i)-random.IntN(reach+1))]
	}
	resolved := len(ticket.Resolutions(history))
	views := min(max(1, exampleCount/resolved), maxViews)
	for i := int32(len(history) - 1); i >= 0 && len(filed) < views*exampleTickets; i-- {
		t := &history[i]
		open := !t.IsResolved() && t.Status != ticket.Cancelled && len(t.Route) > 0
		for range views * int(truth(t.IsResolved() || open)) {
			filed = append(filed, &example{ticket: i, open: open, moment: before(i), bare: random.Float64() < bareShare, seed: random.Uint64()})
		}
	}
	for moment := len(timeline) - 1; moment >= 0 && len(bounced) < bouncedCount; moment-- {
		event := &timeline[moment]
		t := &history[event.Ticket]
		if event.Kind != ticket.WasAssigned || event.Hop == 0 || event.Hop > 3 || t.Status == ticket.Cancelled ||
			t.Route[event.Hop].Expert == t.Route[event.Hop-1].Expert {
			continue
		}
		x := &example{ticket: event.Ticket, open: !t.IsResolved(), moment: moment, bounce: event, seed: random.Uint64()}
		if random.Float64() >= freshShare {
			x.moment = before(event.Ticket)
		}
		bounced = append(bounced, x)
	}
	return filed, bounced
}

func inTimeOrder(examples ...[]*example) []*example {
	all := slices.Concat(examples...)
	slices.SortStableFunc(all, func(a, b *example) int { return cmp.Compare(a.moment, b.moment) })
	return all
}

// filed is what a ranker is given of the example's ticket.
func (x *example) filed(t *ticket.Ticket) ticket.Filed {
	if x.bare {
		return ticket.Filed{Title: t.Title, Description: t.Description}
	}
	filed := t.AsFiled()
	if x.bounce != nil {
		filed.Route = t.After(*x.bounce).Route[:x.bounce.Hop]
	}
	return filed
}

// sample keeps some of a scored query's rows.
func (x *example) sample(q *query) {
	x.x = q.gather(x.choose(q), new(kernel.Matrix))
	for row := range x.priors {
		x.priors[row] += priorOdds(&x.x, row)
	}
}

// choose picks the newcomer, the short list and the resolver, and one from each of
// a few ever longer stretches of the rest.
func (x *example) choose(q *query) []int {
	order := learn.Best(q.columns[len(q.columns)-2][:q.named()], 0)
	head := min(len(order), shortlistSize)
	candidates := append([]int{q.newcomer()}, order[:head]...)
	rest := order[head:]
	if at := slices.Index(rest, x.resolver); at >= 0 {
		candidates, rest = append(candidates, rest[at]), slices.Delete(rest, at, at+1)
	}
	x.priors = make([]float32, len(candidates), len(candidates)+tailRows)
	growth := exp(log(float32(head+len(rest))/float32(head)) / tailRows)
	for from, end := 0, float32(head); from < len(rest); {
		end *= growth
		to := min(len(rest), max(from+1, int(end+0.5)-head))
		candidates = append(candidates, rest[from+int(join(x.seed, uint64(from))%uint64(to-from))])
		x.priors, from = append(x.priors, log(float32(to-from))), to
	}
	x.answer, x.familiarity = slices.Index(candidates, x.resolver), q.familiarity
	x.target = make([]float32, len(candidates))
	x.target[x.answer] = 1
	return candidates
}

// scored leaves out the examples that were asked before there was any expert.
func scored(examples []*example) []*example {
	return slices.DeleteFunc(examples, func(x *example) bool { return x.x.Rows == 0 })
}
