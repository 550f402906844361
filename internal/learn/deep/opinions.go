package deep

import (
	"math"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/cnn"
	"github.com/firsthop/firsthop/ticket"
)

// The signals, in an opinion and in the mixer.
const (
	byNetwork = iota
	byMeaning
	signals
)

// opinion is what is said of one candidate.
type opinion struct {
	probability float64 // the blend's
	// lifts are the logarithms of how much likelier each signal finds them.
	lifts [signals]float64
}

// consult asks the signals about the blend's short list. It spares the network's work where that has no weight.
func (r *ranker) consult(asked mixer, short []learn.Candidate, route []ticket.Hop, query cnn.Query, near []neighbour) []opinion {
	opinions := make([]opinion, len(short))
	// The signals know nothing of the route, or of experts who came after the network. There the blend's word stands.
	var judged, places []int
	for i, candidate := range short {
		opinions[i].probability = max(candidate.Probability, tiny)
		place, known := r.network.Place(candidate.Expert)
		if known && !slices.ContainsFunc(route, func(hop ticket.Hop) bool { return hop.Expert == candidate.Expert }) {
			judged, places = append(judged, i), append(places, place)
		}
	}
	if len(judged) == 0 {
		return opinions
	}
	weights := make([]float64, len(judged))
	if asked[byNetwork] > 0 {
		scores := query.Scores(places)
		highest := slices.Max(scores)
		for at, score := range scores {
			weights[at] = math.Exp(float64(score - highest))
		}
		compare(opinions, byNetwork, judged, weights)
	}
	if len(near) > 0 {
		for at, i := range judged {
			weights[at] = votes(near, short[i].Expert)
		}
		compare(opinions, byMeaning, judged, weights)
	}
	return opinions
}

const tiny = 1e-30

// compare shares the blend's probability for the judged candidates out again, by a signal's weights.
// Half stays as it was, so that no signal can rule anyone out.
func compare(opinions []opinion, signal int, judged []int, weights []float64) {
	const stays = 0.5
	probability, total := 0.0, tiny
	for at, i := range judged {
		probability, total = probability+opinions[i].probability, total+weights[at]
	}
	for at, i := range judged {
		share := probability * weights[at] / total
		opinions[i].lifts[signal] = math.Log(stays + (1-stays)*share/opinions[i].probability)
	}
}
