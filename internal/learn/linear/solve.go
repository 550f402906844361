package linear

import (
	"context"
	"math/rand/v2"
	"sync"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/internal/parallel"
)

const (
	// blockWidth experts are solved side by side, one to each lane of the vector instructions.
	// Only blocks in progress are dense, so memory does not grow with the number of experts.
	blockWidth = 64
	// biasNorm is the square of the constant feature that carries the bias.
	biasNorm = 0.1
)

// problem is one-against-the-rest classification, solved by dual coordinate ascent.
type problem struct {
	loss
	rows      []row
	resolvers []int
	experts   []learn.Expert
	features  int
	seed      uint64
}

// weights is a sparse table of features by experts. Feature f has the cells from Starts[f] to Starts[f+1].
type weights struct {
	Starts  state.Array[uint32]
	Experts state.Array[uint32]
	Values  state.Array[float32]
	Biases  state.Array[float32] // one an expert
}

type cell struct {
	feature, expert uint32
	value           float32
}

// block is the dense state of some experts, from first on.
type block struct {
	first, width           int
	weights                []float32 // features x width
	duals                  []float32 // tickets x width
	biases, steps, scratch []float32
}

func (p *problem) solve(ctx context.Context, progress learn.Progress) (weights, error) {
	// Few experts still make two blocks, for two cores.
	const lanes = 16
	width := min(blockWidth, (len(p.experts)+2*lanes-1)/(2*lanes)*lanes)
	cells := make([][]cell, (len(p.experts)+width-1)/width)
	biases := make([]float32, len(p.experts))
	spare := sync.Pool{New: func() any {
		return &block{
			width: width, biases: make([]float32, width), steps: make([]float32, width), scratch: make([]float32, width),
			weights: make([]float32, p.features*width), duals: make([]float32, len(p.rows)*width),
		}
	}}
	var reporting sync.Mutex
	passes := 0
	err := parallel.Chunks(ctx, len(p.experts), width, func(from, to int) {
		b, _ := spare.Get().(*block)
		defer spare.Put(b)
		p.reset(b, from)
		random := rand.New(rand.NewPCG(p.seed, 0))
		for epoch := 0; epoch < p.epochs && ctx.Err() == nil; epoch++ {
			p.pass(b, random)
			reporting.Lock()
			passes++
			progress.Report("Fitting the classifiers", passes, p.epochs*len(cells))
			reporting.Unlock()
		}
		copy(biases[from:to], b.biases)
		cells[from/width] = b.prune(to-from, p.negligible)
	})
	return gather(cells, biases, p.features), err
}

func (p *problem) reset(b *block, first int) {
	b.first = first
	clear(b.weights)
	clear(b.duals)
	for lane := range b.biases {
		resolved := 0
		if first+lane < len(p.experts) {
			resolved = p.experts[first+lane].Tickets
		}
		b.biases[lane] = p.prior((float64(resolved) + 0.5) / float64(len(p.rows)+1))
	}
}

// pass takes one step for each ticket. The tickets are shuffled already, so short runs of them
// can keep their order, which spares the cache.
func (p *problem) pass(b *block, random *rand.Rand) {
	const run = 16
	for _, first := range random.Perm((len(p.rows) + run - 1) / run) {
		for i := first * run; i < min(len(p.rows), (first+1)*run); i++ {
			p.step(b, p.rows[i], p.resolvers[i]-b.first, b.duals[i*b.width:][:b.width])
		}
	}
}

func (p *problem) step(b *block, r row, resolver int, duals []float32) {
	copy(b.steps, b.biases)
	kernel.AddFromRows(b.steps, b.weights, r.features, r.values)
	signByAnswer(b.steps, resolver)
	p.ascend(b.steps, duals, b.scratch, float32(p.cost), 1+biasNorm)
	if f32.MaxAbs(b.steps) == 0 {
		return
	}
	f32.Add(duals, duals, b.steps)
	signByAnswer(b.steps, resolver)
	f32.AddScaled(b.biases, biasNorm, b.steps)
	kernel.AddToRows(b.steps, b.weights, r.features, r.values)
}

// signByAnswer negates every lane but the resolver's, which may be in another block.
func signByAnswer(lanes []float32, resolver int) {
	f32.Neg(lanes, lanes)
	if resolver >= 0 && resolver < len(lanes) {
		lanes[resolver] = -lanes[resolver]
	}
}

func (b *block) prune(experts int, negligible float32) []cell {
	var cells []cell
	for feature := range len(b.weights) / b.width {
		for lane, value := range b.weights[feature*b.width:][:experts] {
			if value*value > negligible*negligible {
				cells = append(cells, cell{uint32(feature), uint32(b.first + lane), value})
			}
		}
	}
	return cells
}

// gather merges the blocks' cells, each in order of feature, into one table.
func gather(blocks [][]cell, biases []float32, features int) weights {
	total := 0
	for _, cells := range blocks {
		total += len(cells)
	}
	w := weights{
		Starts: make([]uint32, features+1), Biases: biases,
		Experts: make([]uint32, 0, total), Values: make([]float32, 0, total),
	}
	for feature := range uint32(features) {
		for i, cells := range blocks {
			for ; len(cells) > 0 && cells[0].feature == feature; cells = cells[1:] {
				w.Experts, w.Values = append(w.Experts, cells[0].expert), append(w.Values, cells[0].value)
			}
			blocks[i] = cells
		}
		w.Starts[feature+1] = uint32(len(w.Values))
	}
	return w
}
