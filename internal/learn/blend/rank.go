package blend

import (
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/ticket"
)

// enoughBounces is how many it takes to learn when a ticket comes back to someone who had it.
const enoughBounces = 200

// question is the memory that a ranking reads its ticket into.
type question struct {
	document
	entries [usualTerms]entry
}

var questions = sync.Pool{New: func() any { return new(question) }}

// Rank implements [learn.Ranker]. Where reporters often become experts, it may name the ticket's
// reporter though [Ranker.Experts] does not list them yet.
func (r *Ranker) Rank(t ticket.Filed, request learn.Request) learn.Ranking {
	d := questions.Get().(*question)
	defer questions.Put(d)
	if d.spellings = nil; request.Explain {
		d.spellings = make(map[uint64]string, maxWords)
	}
	d.parse(&t, "")
	r.inUse.RLock()
	defer r.inUse.RUnlock()
	q := r.ledger.query(keyOf(&t), &t, &d.document, d.entries[:])
	q.memo = &r.memo
	r.open(q)
	defer q.close()
	for signal := range r.signals {
		r.score(q, signal)
	}
	r.weigh(q)
	for c, column := range r.columns {
		if column.Capped {
			f32.Clamp(q.columns[c], q.columns[c], 0, r.fitted.Highest[c])
		}
	}

	probabilities := r.mix(q)
	named := q.named()
	ranking := learn.Ranking{Newcomer: float64(probabilities[named]), Unfamiliar: r.fitted.Calibration.isUnfamiliar(q)}
	places := learn.Best(probabilities[:named], request.Top)
	ranking.Experts = make([]learn.Candidate, len(places))
	for i, place := range places {
		ranking.Experts[i] = learn.Candidate{Expert: q.name(place), Probability: float64(probabilities[place])}
	}
	if request.Explain {
		explainer := r.explainer(q, learn.Best(probabilities[:named], rivals), d.spellings)
		for i, place := range places {
			ranking.Experts[i].Reasons = explainer.explain(place)
		}
	}
	return ranking
}

// mix gives the probabilities of the named candidates, and then of a newcomer.
func (r *Ranker) mix(q *query) []float32 {
	odds := r.panelFor(q).odds(q)
	if len(q.route) > 0 && r.fitted.Bounces < enoughBounces {
		demoteTried(q, odds[:q.named()])
	}
	softmax(odds)
	return odds
}

// demoteTried puts those who have had the ticket below the best of the others, however well its text fits them.
func demoteTried(q *query, odds []float32) {
	isTried := func(place int) bool { return slices.Contains(q.route, int32(place)) }
	highest, found := float32(0), false
	for place, value := range odds {
		if !isTried(place) && (!found || value > highest) {
			highest, found = value, true
		}
	}
	for place := range odds {
		if found && isTried(place) {
			odds[place] = min(odds[place], highest-1)
		}
	}
}

func (r *Ranker) panelFor(q *query) *panel {
	if len(q.route) > 0 {
		return &r.fitted.Bounced
	}
	return &r.fitted.New
}

func (q *query) name(candidate int) string {
	if candidate == q.stranger() {
		return q.Ticket.Reporter
	}
	return q.names[candidate]
}
