package bert

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
	"github.com/firsthop/firsthop/internal/parallel"
)

const (
	tuningEpochs = 2
	// A batch is always cut into the same shards, so the number of cores changes nothing.
	shards     = 4
	shardTexts = 8
	layerRate  = 5e-4
	headRate   = 1e-2
	tuningL2   = 0.01
)

// classifier is a layer with a softmax over classes on its mean state. The head's weights follow the layer's.
type classifier struct {
	*layer
	head *nn.Dense
}

func newClassifier(shape Shape, weights []float32, classes int) *classifier {
	c := &classifier{layer: newLayer(shape)}
	c.head = nn.NewDense(&c.layout, shape.Hidden, classes)
	c.weights = make([]float32, c.layout.Size)
	copy(c.weights, weights)
	return c
}

// use prepares the present weights for passes.
func (c *classifier) use() {
	denses := append(c.denses(), &dense{Dense: c.head})
	parallel.For(len(denses), func(i int) { denses[i].Use(c.weights, denses[i] != c.qkv) })
}

func (c *classifier) fit(ctx context.Context, lessons []lesson, random *rand.Rand, progress learn.Progress) error {
	c.startAtShares(lessons)
	var work [shards]shard
	for i := range work {
		work[i].training, work[i].gradient = true, make([]float32, len(c.weights))
	}
	const batch = shards * shardTexts
	layerSize := c.head.Weight.Offset
	forLayer, forHead := nn.NewAdamW(layerSize), nn.NewAdamW(len(c.weights)-layerSize)
	total := tuningEpochs * len(lessons)
	for epoch := range tuningEpochs {
		random.Shuffle(len(lessons), func(i, j int) { lessons[i], lessons[j] = lessons[j], lessons[i] })
		for from := 0; from < len(lessons); from += batch {
			some := lessons[from:min(len(lessons), from+batch)]
			c.use()
			err := parallel.Chunks(ctx, len(some), shardTexts, func(from, to int) { c.learn(&work[from/shardTexts], some[from:to]) })
			if err != nil {
				return err
			}
			done := epoch*len(lessons) + from
			pace := nn.OneCycle(float64(done) / float64(total))
			forLayer.Next(pace*layerRate, tuningL2)
			forHead.Next(pace*headRate, tuningL2)
			c.update(forLayer, work[:], 0, layerSize)
			c.update(forHead, work[:], layerSize, len(c.weights))
			progress.Report("Adapting BERT", done+len(some), total)
		}
	}
	return nil
}

// startAtShares sets the head's bias to the classes' shares, so that the layer is not bent to learn them.
func (c *classifier) startAtShares(lessons []lesson) {
	bias := c.head.Bias.In(c.weights).Data
	for _, l := range lessons {
		bias[l.Class]++
	}
	f32.LogInPlace(bias)
}

// update sums the shards' gradients for a range of the weights, and takes a step.
func (c *classifier) update(optimiser *nn.AdamW, work []shard, from, to int) {
	const inCache = 4096
	parallel.For((to-from+inCache-1)/inCache, func(i int) {
		left, right := from+i*inCache, min(to, from+(i+1)*inCache)
		sum := work[0].gradient[left:right]
		for other := 1; other < len(work); other++ {
			f32.Add(sum, sum, work[other].gradient[left:right])
			clear(work[other].gradient[left:right])
		}
		optimiser.Update(c.weights[from:to], left-from, sum)
	})
}

// shard is the scratch space for a few texts.
type shard struct {
	backtrace
	gradient                    []float32
	ends                        []int
	x, y, means, dMeans, scores kernel.Matrix
}

// learn adds the gradient of the lessons' cross-entropy to the shard's, and returns the cross-entropy.
func (c *classifier) learn(s *shard, lessons []lesson) (loss float64) {
	s.ends, s.x.Data = s.ends[:0], s.x.Data[:0]
	for _, l := range lessons {
		s.x.Data = append(s.x.Data, l.states.Data...)
		s.ends = append(s.ends, len(s.x.Data)/c.Hidden)
	}
	s.x.Resize(len(s.x.Data)/c.Hidden, c.Hidden)
	c.forward(&s.trace, s.y.Resize(s.x.Rows, c.Hidden), s.x, s.ends)
	rowsOf := func(i int) kernel.Matrix { return s.y.RowRange(s.ends[i]-lessons[i].states.Rows, s.ends[i]) }
	s.means.Resize(len(lessons), c.Hidden)
	for i := range lessons {
		meanRow(s.means.Row(i), rowsOf(i))
	}
	c.head.Forward(s.scores.Resize(len(lessons), c.head.Weight.Cols), s.means)
	softmax(s.scores, 1)

	for i, l := range lessons {
		loss -= math.Log(float64(s.scores.Row(i)[l.Class]))
		s.scores.Row(i)[l.Class]--
	}
	c.head.Backward(s.gradient, s.dMeans.Resize(len(lessons), c.Hidden), s.means, s.scores)
	for i := range lessons {
		dy := rowsOf(i)
		for row := range dy.Rows {
			f32.Scale(dy.Row(row), s.dMeans.Row(i), 1/float32(dy.Rows))
		}
	}
	c.backward(&s.backtrace, s.gradient, s.x, s.y, s.ends)
	return loss
}
