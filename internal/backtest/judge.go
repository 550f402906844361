package backtest

import (
	"slices"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/ticket"
)

// Outcome is how a model did on one ticket.
type Outcome struct {
	Ticket *ticket.Ticket
	// Choice is the first expert listed, and Confidence their probability.
	Choice     string
	Confidence float64
	// Steps is the resolver's place in the list, from 1. At worst it is the number of past resolvers, plus one.
	Steps int
	// Listed is false for that worst case, which counts as a miss at every k.
	Listed bool
	// Newcomer says that the resolver had resolved nothing in the history that the model knew.
	Newcomer bool
	// Calibrated says that the model took a threshold from its history, and Safe that the choice cleared it.
	Calibrated, Safe bool
	// Bounced says that the ticket's first expert passed it on. Then NextName is the best other
	// expert on the first list, and Rerouted the first choice given that hop.
	Bounced            bool
	NextName, Rerouted string
}

// Right reports whether the first choice resolved the ticket.
func (o *Outcome) Right() bool { return o.Steps == 1 }

// Within reports whether the resolver was among the first k listed.
func (o *Outcome) Within(k int) bool { return o.Listed && o.Steps <= k }

// judge holds a model's answers against the truth.
type judge struct {
	model      *firsthop.Model
	resolvers  map[string]bool
	calibrated bool
	threshold  float64
}

func newJudge(model *firsthop.Model, known []ticket.Ticket, precision float64) *judge {
	threshold, err := model.Threshold(precision)
	j := &judge{model: model, resolvers: map[string]bool{}, calibrated: err == nil, threshold: threshold}
	for _, t := range ticket.Resolutions(known) {
		j.resolvers[t.Resolver] = true
	}
	return j
}

func (j *judge) learn(t ticket.Ticket) error {
	if t.IsResolved() {
		j.resolvers[t.Resolver] = true
	}
	return j.model.Learn(t)
}

func (j *judge) asFiled(t *ticket.Ticket) Outcome {
	ranking := j.model.Rank(t.AsFiled(), firsthop.Request{})
	outcome := Outcome{
		Ticket: t, Steps: len(j.resolvers) + 1, Newcomer: !j.resolvers[t.Resolver],
		Calibrated: j.calibrated, Safe: j.calibrated && ranking.Safe(j.threshold),
	}
	for i, candidate := range ranking.Experts {
		if i == 0 {
			outcome.Choice, outcome.Confidence = candidate.Expert, candidate.Probability
		}
		if outcome.NextName == "" && len(t.Route) > 0 && candidate.Expert != t.Route[0].Expert {
			outcome.NextName = candidate.Expert
		}
		if candidate.Expert == t.Resolver && i < len(j.resolvers) {
			outcome.Steps, outcome.Listed = i+1, true
		}
	}
	return outcome
}

// afterBounce asks the same model again, so that only the hop and its note make the difference.
func (j *judge) afterBounce(outcome *Outcome) {
	filed := outcome.Ticket.AsFiled()
	if filed.Route = firstBounce(outcome.Ticket); filed.Route == nil {
		return
	}
	outcome.Bounced = true
	if experts := j.model.Rank(filed, firsthop.Request{Top: 1}).Experts; len(experts) > 0 {
		outcome.Rerouted = experts[0].Expert
	}
}

// firstBounce is the route as it stood when a second expert got the ticket, or nil if none did.
func firstBounce(t *ticket.Ticket) []ticket.Hop {
	second := slices.IndexFunc(t.Route, func(hop ticket.Hop) bool { return hop.Expert != t.Route[0].Expert })
	if second < 0 {
		return nil
	}
	route := slices.Clone(t.Route[:second])
	for i, hop := range route {
		if hop.NoteAt.IsZero() || hop.NoteAt.After(t.Route[second].At) {
			route[i].Note, route[i].NoteAt = "", time.Time{}
		}
	}
	return route
}
