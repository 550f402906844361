package backtest

import (
	"cmp"
	"slices"
)

// Summary holds a trial's figures.
type Summary struct {
	System
	Live bool
	// P1, P3 and P5 count the tickets whose resolver was among the first 1, 3 and 5 listed.
	P1, P3, P5 Rate
	// MSTR is the mean steps to resolve: the resolver's mean place in the list.
	MSTR Estimate
	// Auto80 is the largest share that could have been assigned at 80% precision, with hindsight.
	Auto80 float64
	Automation
	// Bounce compares ranking again after the first bounce with taking the next name on the first list.
	Bounce Duel
	// TrainSeconds is the mean time of one training, and RankSeconds the time to rank all the tickets.
	TrainSeconds, RankSeconds float64
}

// Automation is what a threshold chosen without hindsight gave. It is empty for a ranker that chooses none.
type Automation struct {
	// Assigned counts the tickets that cleared it, and Precision the right ones among them.
	Assigned, Precision Rate
}

func (a *Automation) countSafe(o *Outcome) {
	if o.Calibrated {
		a.Assigned.Count(o.Safe)
	}
	if o.Safe {
		a.Precision.Count(o.Right())
	}
}

// Summary works out the trial's figures.
func (t *Trial) Summary() Summary {
	s := Summary{
		System: t.System, Live: t.Live,
		TrainSeconds: t.Training.Seconds() / float64(t.Trainings), RankSeconds: t.Ranking.Seconds(),
	}
	var steps mean
	for i, o := range surestFirst(t.Outcomes) {
		s.P1.Count(o.Right())
		s.P3.Count(o.Within(3))
		s.P5.Count(o.Within(5))
		steps.add(float64(o.Steps))
		if float64(s.P1.Hits) >= 0.8*float64(i+1) {
			s.Auto80 = float64(i+1) / float64(len(t.Outcomes))
		}
		s.countSafe(&o)
		if o.Bounced {
			s.Bounce.count(o.Rerouted == o.Ticket.Resolver, o.NextName == o.Ticket.Resolver)
		}
	}
	s.MSTR = steps.estimate()
	s.MSTR.Low = max(s.MSTR.Low, 1)
	return s
}

// Summaries lists the figures of the plan's trials, and then of the baseline unless it is one of them.
func (s *Study) Summaries() []Summary {
	var summaries []Summary
	for i := range s.Trials {
		summaries = append(summaries, s.Trials[i].Summary())
	}
	if !slices.ContainsFunc(s.Trials, func(t Trial) bool { return t.Ranker == Baseline }) {
		summaries = append(summaries, s.Baseline.Summary())
	}
	return summaries
}

func surestFirst(outcomes []Outcome) []Outcome {
	return slices.SortedStableFunc(slices.Values(outcomes), func(a, b Outcome) int { return cmp.Compare(b.Confidence, a.Confidence) })
}
