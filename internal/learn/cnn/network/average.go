package network

import (
	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/nn"
)

// averageTower is ABCNN's: wide convolution over all rows, tanh, and the mean over positions.
type averageTower struct {
	shape   Shape
	filters *nn.Dense // width * channels * d x filters
}

func newAverageTower(n *Network) *averageTower {
	s := n.Shape
	return &averageTower{shape: s, filters: n.add(nn.NewDense(&n.layout, s.Width*s.channels()*s.D, s.Filters))}
}

// stride leaves no gap, so that a filter's window is one run of memory.
func (t *averageTower) stride() int { return t.shape.channels() * t.shape.D }

func (t *averageTower) size() int { return t.shape.Filters }

type averageRun struct {
	*averageTower
	maps                  []kernel.Matrix // positions x filters, for each sentence
	y, dy, dMap, dWindows kernel.Matrix
}

func (t *averageTower) newRun() towerRun { return &averageRun{averageTower: t} }

// windows has a row for each position, and the rows overlap.
func (t *averageTower) windows(x *canvas) kernel.Matrix {
	windows := x.RowRange(0, max(1, x.length+t.shape.Width-1))
	windows.Cols *= t.shape.Width
	return windows
}

func (r *averageRun) begin(sentences int, _ bool) {
	r.maps = kernel.Grow(r.maps, sentences)
	r.y.Resize(sentences, r.shape.Filters).Clear()
}

func (r *averageRun) pool(i int, x *canvas) {
	windows := r.windows(x)
	features := r.maps[i].Resize(windows.Rows, r.shape.Filters)
	r.filters.Forward(features, windows)
	f32.TanhInPlace(features.Data)
	for position := range features.Rows {
		f32.AddScaled(r.y.Row(i), 1/float32(features.Rows), features.Row(position))
	}
}

func (r *averageRun) output(Mode) kernel.Matrix { return r.y }

func (r *averageRun) backward(_ []float32, dOutput kernel.Matrix) { r.dy = dOutput }

func (r *averageRun) unpool(gradient []float32, i int, x, dx *canvas) {
	windows, dWindows := r.windows(x), r.windows(dx)
	r.dMap.Resize(windows.Rows, r.shape.Filters)
	for position := range windows.Rows {
		f32.Scale(r.dMap.Row(position), r.dy.Row(i), 1/float32(windows.Rows))
	}
	nn.TanhBackward(r.dMap.Data, r.maps[i].Data)
	r.filters.Backward(gradient, r.dWindows.Resize(windows.Rows, windows.Cols), windows, r.dMap)
	for position := range windows.Rows {
		addTo(dWindows.Row(position), r.dWindows.Row(position))
	}
}

func addTo(sum, values []float32) { f32.Add(sum, sum, values) }
