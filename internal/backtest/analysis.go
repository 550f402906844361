package backtest

import (
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/sample"
)

// Analysis is all that a person needs to judge a study, as plain data for any page to show.
// From Chosen on, it is about the trial with the most right first choices.
type Analysis struct {
	Verdict Verdict
	Scope   Scope
	// Systems holds every trial's figures, the baseline's included.
	Systems []Summary
	Sweep   []Axis

	Chosen, Baseline Summary
	// Gain compares the first choices with the baseline's.
	Gain Duel
	// Newcomers counts the tickets resolved by someone who had resolved none in the known history.
	Newcomers Rate
	Dispatch  Dispatch
	// FirstLine is nil where nobody resolves a large share of the tickets.
	FirstLine *FirstLine

	// WithinK[k-1] compares with the baseline how often the resolver is among the first k.
	WithinK     []Duel
	Coverage    []Cut
	Calibration []Bin
	OverTime    []Period
	// ByResolver and ByType list the largest groups. ByType is empty where tickets have no types.
	ByResolver, ByType []Group
	Confusions         []Confusion
	// Mistakes are the wrong first choices that the model was surest of.
	Mistakes []Outcome
}

// Scope says what was tested, and how.
type Scope struct {
	Split                      Split
	Precision                  float64
	Tickets, Resolved, Experts int
	Tested                     int
	// From and To are when the first and last tested tickets were filed; zero without dates.
	From, To time.Time
	// MadeUp marks a history from the sample command.
	MadeUp bool
}

// Analyse looks into the study's best trial.
func (s *Study) Analyse() *Analysis {
	a := &Analysis{Scope: s.scope(), Systems: s.Summaries(), Sweep: s.Plan.Sweep, Baseline: s.Baseline.Summary()}
	best := 0
	for i := range s.Trials {
		if a.Systems[i].P1.Hits > a.Systems[best].P1.Hits {
			best = i
		}
	}
	outcomes, floor := s.Trials[best].Outcomes, s.Baseline.Outcomes
	a.Chosen = a.Systems[best]
	for i := range outcomes {
		a.Gain.count(outcomes[i].Right(), floor[i].Right())
		a.Newcomers.Count(outcomes[i].Newcomer)
	}
	a.ByResolver, a.ByType = byResolver(outcomes, floor), byType(outcomes, floor)
	a.Dispatch = compareDispatchers(s.History, outcomes)
	a.FirstLine = setFirstLineApart(a.ByResolver[0], outcomes, floor, a.Dispatch.Known())
	surest := surestFirst(outcomes)
	a.Coverage, a.Calibration, a.Mistakes = coverage(surest), calibration(outcomes), mistakes(surest)
	a.WithinK, a.OverTime, a.Confusions = withinK(outcomes, floor), overTime(outcomes, floor), confusions(outcomes)
	a.Verdict = a.decide()
	return a
}

func (s *Study) scope() Scope {
	tested, experts := s.Baseline.Outcomes, map[string]bool{}
	resolved := resolvedPlaces(s.History)
	for _, place := range resolved {
		experts[s.History[place].Resolver] = true
	}
	return Scope{
		Split: s.Plan.Split, Precision: s.Plan.Precision,
		Tickets: len(s.History), Resolved: len(resolved), Experts: len(experts), Tested: len(tested),
		From: tested[0].Ticket.Created, To: tested[len(tested)-1].Ticket.Created,
		MadeUp: strings.HasPrefix(tested[0].Ticket.ID, sample.IDPrefix),
	}
}
