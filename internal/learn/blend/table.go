package blend

import (
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// The last columns hold the probability that the signals' prior weights give: its logarithm,
// which the mixer corrects, and itself.
var priorColumns = []column{{Name: "prior: log"}, {Name: "prior"}}

// logUnit keeps the logarithm's column near the others' range.
const logUnit = 8

// workspace is the memory that a query borrows.
type workspace struct {
	table    kernel.Matrix // holds the columns one after another, each padded to whole vectors
	columns  [][]float32
	voters   voters   // the neighbours'
	termRows termRows // the network's
	gathered kernel.Matrix
	sums     kernel.Matrix // the sketch's
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// open gives a query its empty columns. Close it after use.
func (r *Ranker) open(q *query) {
	size := q.candidates()
	q.workspace = workspaces.Get().(*workspace)
	q.columns = kernel.Grow(q.columns, len(r.columns))
	clear(q.table.Resize(len(r.columns), kernel.Whole(size)).Data)
	for c := range q.columns {
		q.columns[c] = q.table.Row(c)[:size:size]
	}
}

func (q *query) close() { workspaces.Put(q.workspace) }

func (r *Ranker) score(q *query, signal int) {
	r.signals[signal].Score(q, q.columns[r.starts[signal]:r.starts[signal+1]])
}

// weigh sets the prior columns from the signals.
func (r *Ranker) weigh(q *query) {
	logs, probabilities := q.columns[len(r.columns)-2], q.columns[len(r.columns)-1]
	for c, column := range r.columns {
		if column.Prior != 0 {
			f32.AddScaled(logs, column.Prior, q.columns[c])
		}
	}
	named := q.named()
	copy(probabilities, logs[:named])
	total := softmax(probabilities[:named])
	f32.Affine(logs, logs, 1.0/logUnit, (log(1-q.newcomerRate)-total)/logUnit)
	f32.Scale(probabilities, probabilities, 1-q.newcomerRate)
	logs[q.newcomer()], probabilities[q.newcomer()] = log(q.newcomerRate)/logUnit, q.newcomerRate
}

// gather makes the mixer's input in buffer: a row for each of the candidates.
func (q *query) gather(candidates []int, buffer *kernel.Matrix) kernel.Matrix {
	x := buffer.Resize(len(candidates), len(q.columns))
	data, width := x.Data, x.Cols
	for c, column := range q.columns {
		for i, candidate := range candidates {
			data[i*width+c] = column[candidate]
		}
	}
	return x
}
