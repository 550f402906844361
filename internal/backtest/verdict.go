package backtest

import (
	"fmt"

	"github.com/firsthop/firsthop/internal/output"
)

// Advice is what a desk should do.
type Advice string

// The kinds of advice.
const (
	Assign    Advice = "assign"    // let it assign the tickets that it is sure of
	Suggest   Advice = "suggest"   // show its list to whoever assigns
	Refrain   Advice = "refrain"   // do not switch it on
	Undecided Advice = "undecided" // the test cannot tell
)

// Verdict is the advice, as a headline and the rest of its sentence.
type Verdict struct {
	Advice           Advice
	Headline, Reason string
}

// What it takes for advice in the model's favour. docs/backtest.md lists these rules.
const (
	fewestTested   = 100
	fewestAssigned = 50
	usefulShare    = 0.1
	usefulTop3     = 0.5
)

func (a *Analysis) decide() Verdict {
	const refrain = "Do not switch this on"
	m, rivals := a.Chosen, a.Dispatch.Safe
	percent := func(r Rate) string { return output.Percent(r.Value()) }
	sureOfEnough := m.Assigned.Value() >= usefulShare && m.Assigned.Hits >= fewestAssigned
	holds := sureOfEnough && m.Precision.Reaches(a.Scope.Precision)
	switch {
	case a.Scope.Split == AtRandom:
		return Verdict{Undecided, "This test cannot decide", "a random split lets the model learn from later tickets, so run the time split before you switch it on"}
	case a.Scope.Tested < fewestTested:
		return Verdict{Undecided, "Too early to say", fmt.Sprintf("only %s could be tested, and a verdict takes %d, or a history of %d resolved ones",
			output.Count(a.Scope.Tested, "ticket"), fewestTested, fewestTested*testedOneIn)}
	case !a.Gain.Won():
		return Verdict{Refrain, refrain, fmt.Sprintf("its first choice is right %s of the time, which does not clearly beat always picking the busiest expert (%s)",
			percent(m.P1), percent(a.Baseline.P1))}
	case holds && !rivals.Lost():
		reason := fmt.Sprintf("it would have assigned %s of new tickets by itself, %s of them to the right expert", percent(m.Assigned), percent(m.Precision))
		if f := a.FirstLine; f != nil && f.Chosen.Value() >= 0.5 {
			reason += fmt.Sprintf(", though %s of those it assigns simply go to %s", percent(f.Chosen), output.Excerpt(f.Own.Name, 60))
		}
		return Verdict{Assign, "Switch it on for the tickets it is sure of", reason}
	}
	var why string
	switch {
	case holds:
		why = fmt.Sprintf("even where it is sure, your dispatchers are right more often (%s against %s)", percent(rivals.Rival), percent(rivals.Model))
	case sureOfEnough:
		why = fmt.Sprintf("where it is sure it is right only %s of the time, short of %s", percent(m.Precision), output.Percent(a.Scope.Precision))
	case m.Assigned.Of == 0:
		why = "this ranker cannot tell which tickets are safe to assign"
	default:
		why = fmt.Sprintf("it is sure of too few tickets (%s) to assign by itself", percent(m.Assigned))
	}
	if m.P3.Value() < usefulTop3 {
		return Verdict{Refrain, refrain, fmt.Sprintf("the right expert is among its first three for only %s of tickets, and %s", percent(m.P3), why)}
	}
	if top3 := a.Dispatch.Top3; top3.Lost() {
		return Verdict{Refrain, refrain, fmt.Sprintf("on the tickets they routed, your dispatchers' one choice is right more often than its first three (%s against %s), and %s",
			percent(top3.Rival), percent(top3.Model), why)}
	}
	return Verdict{Suggest, "Use it for suggestions only", fmt.Sprintf("the right expert is among its first three for %s of tickets, but %s", percent(m.P3), why)}
}
