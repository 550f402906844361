package blend

import (
	"math"
	"slices"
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

	// Sorting integers is several times faster than sorting by a comparison.
	keys := make([]uint64, named)
	for i := range keys {
		keys[i] = uint64(math.Float32bits(1-logs[i]))<<32 | uint64(i)
	}
	slices.Sort(keys)
	q.order = make([]int32, named)
	for place, key := range keys {
		q.order[place] = int32(uint32(key))
	}
}

// gather returns the mixer's input: a row for each of the candidates.
func (q *query) gather(candidates []int32) kernel.Matrix {
	x := kernel.NewMatrix(len(candidates), len(q.columns))
	for c, column := range q.columns {
		for row, candidate := range candidates {
			x.Data[row*x.RowStride+c] = column[candidate]
		}
	}
	return x
}
