package backtest

import "time"

func withinK(outcomes, baseline []Outcome) []Duel {
	duels := make([]Duel, 10)
	for k := range duels {
		for i := range outcomes {
			duels[k].count(outcomes[i].Within(k+1), baseline[i].Within(k+1))
		}
	}
	return duels
}

// Cut is what assigning only the surest tickets would give.
type Cut struct {
	// Share of the tickets have a confidence of at least Threshold.
	Share, Threshold float64
	Precision        Rate
}

// coverage has a cut at about every hundredth of the tickets. None falls between equal confidences,
// where no threshold could.
func coverage(surest []Outcome) []Cut {
	const fewest = 20 // tickets in a cut; fewer are noise
	var cuts []Cut
	var right Rate
	next := max(len(surest)/100, fewest)
	for i, o := range surest {
		right.Count(o.Right())
		if right.Of == len(surest) || right.Of >= next && surest[i+1].Confidence < o.Confidence {
			cuts = append(cuts, Cut{float64(right.Of) / float64(len(surest)), o.Confidence, right})
			next = right.Of + len(surest)/100
		}
	}
	return cuts
}

// Bin holds first choices of about one confidence.
type Bin struct {
	// Confidence is their mean.
	Confidence float64
	Right      Rate
}

// calibration has a bin for each tenth of confidence that has enough tickets to show anything.
func calibration(outcomes []Outcome) []Bin {
	const tenths, fewest = 10, 10
	var all [tenths]Bin
	for _, o := range outcomes {
		bin := &all[min(max(int(o.Confidence*tenths), 0), tenths-1)]
		bin.Confidence += o.Confidence
		bin.Right.Count(o.Right())
	}
	var bins []Bin
	for _, bin := range all {
		if bin.Right.Of >= fewest {
			bins = append(bins, Bin{bin.Confidence / float64(bin.Right.Of), bin.Right})
		}
	}
	return bins
}

// Period is a run of tested tickets, in which the model meets the baseline.
type Period struct {
	// From and To are zero without dates.
	From, To time.Time
	Duel
}

// overTime cuts the tickets into periods of equal size.
func overTime(outcomes, baseline []Outcome) []Period {
	const most, fewestTickets = 12, 50
	periods := make([]Period, min(max(len(outcomes)/fewestTickets, 1), most))
	for i, o := range outcomes {
		period := &periods[i*len(periods)/len(outcomes)]
		if period.To = o.Ticket.Created; period.Model.Of == 0 {
			period.From = period.To
		}
		period.count(o.Right(), baseline[i].Right())
	}
	return periods
}
