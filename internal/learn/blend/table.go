package blend

import (
	"math"
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// The last columns hold the probability that the signals' prior weights give: its logarithm,
// which the mixer corrects, and itself.
var priorColumns = []column{{Name: "prior: log"}, {Name: "prior"}}

// logUnit keeps the logarithm's column near the others' range.
const logUnit = 8

var tables = sync.Pool{New: func() any { return new([]float32) }}

// open gives a query its empty columns. Close it after use.
func (r *Ranker) open(q *query) {
	size := q.candidates()
	q.table = tables.Get().(*[]float32)
	*q.table = kernel.Grow(*q.table, size*len(r.columns))
	clear(*q.table)
	q.columns = make([][]float32, len(r.columns))
	for c := range q.columns {
		q.columns[c] = (*q.table)[c*size : (c+1)*size : (c+1)*size]
	}
}

func (q *query) close() { tables.Put(q.table) }

func (r *Ranker) score(q *query, signal int) {
	r.signals[signal].Score(q, q.columns[r.starts[signal]:r.starts[signal+1]])
}

// weigh sets the prior columns from the signals, and puts the candidates in their order.
func (r *Ranker) weigh(q *query) {
	logs, probabilities := q.columns[len(r.columns)-2], q.columns[len(r.columns)-1]
	for c, column := range r.columns {
		if column.Prior != 0 {
			f32.AddScaled(logs, column.Prior, q.columns[c])
		}
	}
	named := q.experts + int(truth(q.reporter == q.stranger()))
	copy(probabilities, logs[:named])
	total := softmax(probabilities[:named])
	f32.Affine(logs, logs, 1.0/logUnit, (log(1-q.newcomerRate)-total)/logUnit)
	f32.Scale(probabilities, probabilities, 1-q.newcomerRate)
	logs[q.newcomer()], probabilities[q.newcomer()] = log(q.newcomerRate)/logUnit, q.newcomerRate
	q.order = descending(logs[:named])
}

// descending orders the indexes of values below 1, equal ones by index. It is a radix sort,
// which is several times faster here than one that compares.
func descending(values []float32) []int32 {
	order, spare := make([]int32, len(values)), make([]int32, len(values))
	for i := range order {
		order[i] = int32(i)
	}
	for shift := 0; shift < 32; shift += 8 {
		digit := func(i int32) uint8 { return uint8(math.Float32bits(1-values[i]) >> shift) }
		var places [256]int32
		for _, i := range order {
			places[digit(i)]++
		}
		var before int32
		for d, count := range &places {
			places[d], before = before, before+count
		}
		for _, i := range order {
			d := digit(i)
			spare[places[d]] = i
			places[d]++
		}
		order, spare = spare, order
	}
	return order
}

// gather makes the mixer's input in buffer: a row for each of the candidates.
func (q *query) gather(candidates []int32, buffer *kernel.Matrix) kernel.Matrix {
	x := buffer.Resize(len(candidates), len(q.columns))
	table, size := *q.table, q.candidates()
	for i, candidate := range candidates {
		row, at := x.Row(i), int(candidate)
		for c := range row {
			row[c] = table[at]
			at += size
		}
	}
	return x
}
