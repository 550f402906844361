package blend

import (
	"slices"
	"sync"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

const (
	// The mixer scores the likelier half of the candidates, within these bounds.
	leastMixed, mostMixed = 64, 640
	// tailSamples stand for the others.
	tailSamples = 16
)

var inputs = sync.Pool{New: func() any { return new(kernel.Matrix) }}

// odds gives the log-odds of the candidates in q.order, which it rearranges, and then of a newcomer.
func (m *mixer) odds(q *query) []float32 {
	named, mixed := len(q.order), q.head()
	tail := q.order[mixed:]
	rows := append(make([]int32, 0, mixed+1+tailSamples), q.order[:mixed]...)
	rows = append(rows, int32(q.newcomer()))
	samples := min(len(tail), tailSamples)
	for i := range samples {
		rows = append(rows, tail[(2*i+1)*len(tail)/(2*samples)])
	}
	x := inputs.Get().(*kernel.Matrix)
	defer inputs.Put(x)
	scores := make([]float32, len(rows))
	m.score(q.gather(rows, x), scores)

	odds := make([]float32, named+1)
	copy(odds, scores[:mixed])
	odds[named] = scores[mixed]
	if samples > 0 {
		logs := q.columns[len(q.columns)-2]
		slope, shift := tailLine(logs, rows[mixed+1:], scores[mixed+1:])
		for i, candidate := range tail {
			odds[mixed+i] = slope*logs[candidate] + shift
		}
	}
	return odds
}

// head counts the candidates to be scored one by one. The reporter and those who have had the ticket
// are moved up to join them, as their priors say little about what the mixer makes of them.
func (q *query) head() int {
	size := min(max(len(q.order)/2, leastMixed), mostMixed)
	if len(q.order) <= size+tailSamples {
		return len(q.order)
	}
	for at := size; at < len(q.order); at++ {
		if candidate := q.order[at]; int(candidate) == q.reporter || slices.Contains(q.route, candidate) {
			q.order[size], q.order[at] = candidate, q.order[size]
			size++
		}
	}
	return size
}

// tailLine turns prior logarithms into log-odds that fall as the samples' do, and that keep their total probability.
func tailLine(logs []float32, samples []int32, odds []float32) (slope, shift float32) {
	var mean, squares, products float32
	for _, candidate := range samples {
		mean += logs[candidate] / float32(len(samples))
	}
	for i, candidate := range samples {
		offset := logs[candidate] - mean
		squares, products = squares+offset*offset, products+offset*odds[i]
	}
	// Samples with much the same prior tell nothing of the slope.
	const doubt = 0.01
	slope = min(max((products+doubt*logUnit)/(squares+doubt), logUnit/10.0), 2*logUnit)
	line := make([]float32, len(samples))
	for i, candidate := range samples {
		line[i] = slope * logs[candidate]
	}
	return slope, softmax(odds) - softmax(line)
}
