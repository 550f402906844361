package blend

import (
	"cmp"
	"math"
	"slices"

	"github.com/firsthop/firsthop/internal/learn/state"
)

const (
	// judgedTickets is how many of the newest tickets the precision is measured on.
	judgedTickets = 4000
	// margin is how many standard errors the measured precision must clear the wanted one by. It is
	// wide because tickets come in bursts, desks drift, and the threshold is the best of many tries.
	margin = 3
	// strangeShare of the history's own tickets count as unfamiliar, and none that is as similar as surelyFamiliar.
	strangeShare, surelyFamiliar = 0.05, 0.2
)

// calibration is how the first choices fared on tickets that neither the signals nor the mixer had learned.
type calibration struct {
	// Confidence holds their probabilities, highest first, and Right whether each was the resolver.
	// An unfamiliar ticket has 0, as it is never assigned.
	Confidence state.Array[float32]
	Right      state.Array[uint8]
	// Familiar is the least familiarity of a query that counts as familiar.
	Familiar float32
}

type outcome struct {
	ticket                  int32
	confidence, familiarity float32
	right                   bool
}

func (x *example) judge(corrections []float32, trust float32) outcome {
	probabilities := make([]float32, len(corrections))
	x.predict(probabilities, corrections, trust)
	first := 1 // row 0 is the newcomer
	for row := range min(len(probabilities), 1+shortlistSize) {
		if row > 0 && probabilities[row] > probabilities[first] {
			first = row
		}
	}
	return outcome{x.ticket, probabilities[first], x.familiarity, first == x.answer}
}

// calibrate takes outcomes newest first.
func calibrate(outcomes []outcome) calibration {
	outcomes = slices.CompactFunc(outcomes, func(a, b outcome) bool { return a.ticket == b.ticket })
	outcomes = outcomes[:min((len(outcomes)+1)/2, judgedTickets)]
	c := calibration{Familiar: surelyFamiliar}
	if len(outcomes) == 0 {
		return c
	}
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.familiarity, b.familiarity) })
	c.Familiar = min(c.Familiar, outcomes[int(strangeShare*float64(len(outcomes)))].familiarity)
	for i := range outcomes {
		if outcomes[i].familiarity < c.Familiar {
			outcomes[i].confidence = 0
		}
	}
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return cmp.Compare(b.confidence, a.confidence) })
	for _, o := range outcomes {
		c.Confidence, c.Right = append(c.Confidence, o.confidence), append(c.Right, uint8(truth(o.right)))
	}
	return c
}

func (c *calibration) sound() bool { return len(c.Confidence) == len(c.Right) }

func (c *calibration) isUnfamiliar(q *query) bool {
	return q.familiarity < c.Familiar || q.familiarity == 0 && (q.hasWords || len(q.entries) == 0)
}

// Threshold implements [learn.Calibrated]. The precision must hold with a margin for chance,
// and by the model's own probabilities too.
func (r *Ranker) Threshold(precision float64) float64 {
	c := &r.fitted.Calibration
	threshold := 2.0
	var right, expected float64
	for i, confidence := range c.Confidence {
		right, expected = right+float64(c.Right[i]), expected+float64(confidence)
		count := float64(i + 1)
		if confidence == 0 || i+1 < len(c.Confidence) && c.Confidence[i+1] == confidence {
			continue
		}
		if min(right, expected)/count >= precision+margin*math.Sqrt(precision*(1-precision)/count) {
			threshold = float64(confidence)
		}
	}
	return threshold
}

// Share implements [learn.Calibrated].
func (r *Ranker) Share(threshold float64) float64 {
	all := r.fitted.Calibration.Confidence
	reached, _ := slices.BinarySearchFunc(all, threshold, func(confidence float32, threshold float64) int {
		if float64(confidence) >= threshold {
			return -1
		}
		return 1
	})
	return float64(reached) / float64(max(len(all), 1))
}
