package deep

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/cnn"
)

const (
	// leastWeight is the smallest change in log-odds that is worth telling.
	leastWeight  = 0.05
	similarShown = 4
)

// explain adds to the blend's reasons.
func (r *ranker) explain(candidate *learn.Candidate, o opinion, query cnn.Query, near []neighbour) {
	reasons := candidate.Reasons
	if place, known := r.network.Place(candidate.Expert); known {
		reasons.Attention = query.Reasons(place).Attention
	}
	theirs := 0
	for _, n := range near {
		if n.Resolver != candidate.Expert {
			continue
		}
		theirs++
		shown := slices.ContainsFunc(reasons.Similar, func(s learn.Similar) bool { return s.ID == n.ID })
		if !shown && len(reasons.Similar) < similarShown {
			reasons.Similar = append(reasons.Similar, learn.Similar{ID: n.ID, Title: n.Title, Resolution: n.Resolution, Similarity: n.cosine})
		}
	}
	for _, signal := range []learn.Signal{
		{Name: "network", Text: "the network matches the ticket's words to their profile", Weight: r.mixer[byNetwork] * o.lifts[byNetwork]},
		{Name: "meaning", Text: fmt.Sprintf("resolved %d of the %d recent tickets closest in meaning", theirs, len(near)), Weight: r.mixer[byMeaning] * o.lifts[byMeaning]},
	} {
		if signal.Weight >= leastWeight {
			reasons.Signals = append(reasons.Signals, signal)
		}
	}
	slices.SortStableFunc(reasons.Signals, func(a, b learn.Signal) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
}
