package blend

import "github.com/firsthop/firsthop/internal/learn/state"

const (
	keptLessons = 8000
	// One pass teaches a classifier too little of a short history, so each resolution brings up some
	// earlier ones again: at first this many, then one fewer after each rehearsalSpan.
	mostRehearsals, rehearsalSpan = 3, 10_000
	// hopWeight is what a hop teaches, beside a resolution's 1.
	hopWeight = 0.3
)

// lesson is a ticket's terms with its expert.
type lesson struct {
	expert  int32
	entries []entry
}

// lessons keeps the newest resolutions for rehearsal. Number n is at n % keptLessons.
type lessons struct {
	Experts state.InPlace[int32]
	Entries rows[entry]
	Count   int
}

// add keeps a lesson, and returns those to rehearse with it.
func (l *lessons) add(fresh lesson) []lesson {
	count := mostRehearsals - l.Count/rehearsalSpan
	if count <= 0 {
		l.Experts, l.Entries = nil, rows[entry]{}
		return nil
	}
	slot := l.Count % keptLessons
	l.Experts = extended(l.Experts, slot+1)
	l.Experts[slot], *l.Entries.edit(int32(slot)) = fresh.expert, fresh.entries
	l.Count++
	due := make([]lesson, count)
	for i := range due {
		at := join(uint64(l.Count), uint64(i)) % uint64(len(l.Experts))
		due[i] = lesson{l.Experts[at], l.Entries.at(int32(at))}
	}
	return due
}

func (l *lessons) sound(limits limits) bool {
	return l.Count >= 0 && len(l.Experts) == l.Entries.count && leadWithin(l.Experts, limits.Experts) && leadWithin(l.Entries.cells, limits.Terms)
}
