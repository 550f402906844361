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
	table   []float32 // one column after another
	columns [][]float32
	// voters are the similar tickets, each with its age and its similarity. The neighbours set them.
	voters   []entry
	termRows termRows // the network's
	gathered kernel.Matrix
	odds     []float32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// open gives a query its empty columns. Close it after use.
func (r *Ranker) open(q *query) {
	size := q.candidates()
	q.workspace = workspaces.Get().(*workspace)
	q.table, q.columns, q.voters = kernel.Grow(q.table, size*len(r.columns)), kernel.Grow(q.columns, len(r.columns)), q.voters[:0]
	clear(q.table)
	for c := range q.columns {
		q.columns[c] = q.table[c*size : (c+1)*size : (c+1)*size]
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

// rows is the mixer's input for all candidates, read where it lies.
func (q *query) rows() kernel.Matrix {
	return kernel.View(q.table, len(q.columns), q.candidates()).T()
}

// gather makes the mixer's input in buffer: a row for each of the candidates.
func (q *query) gather(candidates []int, buffer *kernel.Matrix) kernel.Matrix {
	x := buffer.Resize(len(candidates), len(q.columns))
	table, size := q.table, q.candidates()
	for i, candidate := range candidates {
		row, at := x.Row(i), candidate
		for c := range row {
			row[c] = table[at]
			at += size
		}
	}
	return x
}
