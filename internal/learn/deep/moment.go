package deep

import "github.com/firsthop/firsthop/ticket"

// The mixer learns from the newest tenth of the resolved tickets, and from at most mostTrials.
const trialShare, mostTrials = 10, 1000

// moment is a history as it stood when the first of the mixer's tickets was filed. Every signal must
// stop there: one that knew who resolved the tickets that were still open would be trusted too much.
type moment struct {
	history []ticket.Ticket
	// known had been resolved by then, and later are all other resolved tickets.
	known, later []*ticket.Ticket
	// newest are the mixer's, which end later.
	newest []*ticket.Ticket
}

// rewind leaves the mixer no tickets if nothing was resolved before them.
func rewind(history []ticket.Ticket) moment {
	resolved := ticket.Resolutions(history)
	m := moment{newest: resolved[len(resolved)-min(len(resolved)/trialShare, mostTrials):]}
	for i := 0; len(m.newest) > 0 && &history[i] != m.newest[0]; i++ {
		then := history[i].AsOf(m.newest[0].Created)
		m.history = append(m.history, then)
		if then.IsResolved() {
			m.known = append(m.known, &history[i])
		} else if history[i].IsResolved() {
			m.later = append(m.later, &history[i])
		}
	}
	if len(m.known) == 0 {
		return moment{known: resolved}
	}
	m.later = append(m.later, m.newest...)
	return m
}
