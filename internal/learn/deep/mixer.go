package deep

import (
	"math"
	"slices"
)

// mixer weighs the parts of an opinion. It has three weights, as it learns from few tickets:
// only those that neither the network nor the blend had seen.
type mixer [signals]float64

// prior is the mixer that has seen no tickets.
var prior = mixer{byBlend: 1, byNetwork: 0.15, byMeaning: 0.1}

func (m mixer) sound() bool {
	return !slices.ContainsFunc(m[:], func(weight float64) bool { return !(weight >= 0 && weight <= 2) })
}

// mix gives the candidates' probabilities, which add up to what the blend's did.
func (m mixer) mix(opinions []opinion) []float64 {
	mixed, before, after := make([]float64, len(opinions)), 0.0, 0.0
	for i, o := range opinions {
		score := 0.0
		for signal, weight := range m {
			score += weight * o[signal]
		}
		mixed[i] = math.Exp(score)
		before, after = before+math.Exp(o[byBlend]), after+mixed[i]
	}
	for i := range mixed {
		mixed[i] *= min(before, 1) / after
	}
	return mixed
}

// trial is a ticket's short list, with the resolver's place in it.
type trial struct {
	opinions []opinion
	resolver int
}

// fitMixer makes the resolvers likeliest, by Newton steps on one weight at a time.
func fitMixer(trials []trial) mixer {
	const rounds, pull = 12, 100 // the prior is held to about a tenth
	m := prior
	for step := range rounds * signals {
		signal := step % signals
		slope, curve := pull*(m[signal]-prior[signal]), float64(pull)
		for _, t := range trials {
			var total, mean, square float64
			for i, p := range m.mix(t.opinions) {
				x := t.opinions[i][signal]
				total, mean, square = total+p, mean+p*x, square+p*x*x
			}
			mean /= total
			slope, curve = slope+mean-t.opinions[t.resolver][signal], curve+square/total-mean*mean
		}
		m[signal] = min(max(m[signal]-slope/curve, 0), 2)
	}
	return m
}
