package deep

import (
	"math"
	"slices"
)

// mixer weighs each signal's lift. It has no more weights, as it learns from few tickets:
// only those that neither the network nor the blend had seen. With zeros it gives the blend's ranking.
type mixer [signals]float64

const heaviest = 2

func (m mixer) sound() bool {
	return !slices.ContainsFunc(m[:], func(weight float64) bool { return !(weight >= 0 && weight <= heaviest) })
}

// mix gives the candidates' probabilities, which add up to what the blend's did.
func (m mixer) mix(opinions []opinion) []float64 {
	mixed, before, after := make([]float64, len(opinions)), 0.0, 0.0
	for i, o := range opinions {
		lift := 0.0
		for signal, weight := range m {
			lift += weight * o.lifts[signal]
		}
		mixed[i] = o.probability * math.Exp(lift)
		before, after = before+o.probability, after+mixed[i]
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

// fitMixer makes the resolvers likeliest, by Newton steps on one weight at a time. It then takes
// a standard error off each weight, so that a signal counts only as far as the trials prove it.
func fitMixer(trials []trial) mixer {
	const rounds, pull = 12, 25 // before any trial, a weight is 0 give or take a fifth
	var m mixer
	var curves [signals]float64
	for step := range rounds * signals {
		signal := step % signals
		slope, curve := pull*m[signal], float64(pull)
		for _, t := range trials {
			var total, mean, square float64
			for i, p := range m.mix(t.opinions) {
				x := t.opinions[i].lifts[signal]
				total, mean, square = total+p, mean+p*x, square+p*x*x
			}
			mean /= total
			slope, curve = slope+mean-t.opinions[t.resolver].lifts[signal], curve+square/total-mean*mean
		}
		m[signal], curves[signal] = min(max(m[signal]-slope/curve, 0), heaviest), curve
	}
	for signal, curve := range curves {
		m[signal] = max(0, m[signal]-1/math.Sqrt(curve))
	}
	return m
}
