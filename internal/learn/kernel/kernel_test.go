package kernel

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// onEachPath runs the same seeded cases on every path, each against a plain loop in float64.
func onEachPath(t *testing.T, cases int, test func(t *testing.T, random *rand.Rand)) {
	t.Helper()
	EachPath(func(name string) {
		t.Run(name, func(t *testing.T) {
			for seed := range cases {
				test(t, rand.New(rand.NewPCG(uint64(seed), 0)))
			}
		})
	})
}

func noise(random *rand.Rand, size int) []float32 {
	data := make([]float32, size)
	for i := range data {
		data[i] = 2*random.Float32() - 1
	}
	return data
}

// someView is a matrix with gaps between its rows, or the transpose of one.
func someView(random *rand.Rand, rows, cols int, mayTranspose bool) Matrix {
	if mayTranspose && random.IntN(2) == 0 {
		return someView(random, cols, rows, false).T()
	}
	stride := cols + random.IntN(3)
	return View(noise(random, rows*stride), rows, stride).ColRange(0, cols)
}

func at(m Matrix, i, j int) float64 { return float64(m.Data[i*m.RowStride+j*m.ColStride]) }

func TestProductsMatchThePlainLoop(t *testing.T) {
	onEachPath(t, 300, func(t *testing.T, random *rand.Rand) {
		rows, depth, cols := random.IntN(20), random.IntN(40), random.IntN(70)
		switch random.IntN(12) {
		case 0:
			rows, depth = 60+random.IntN(60), 500+random.IntN(700)
		case 1, 2, 3:
			cols = 16 * random.IntN(5)
		}
		a, b, c := someView(random, rows, depth, true), someView(random, depth, cols, true), someView(random, rows, cols, false)
		want, way := slices.Clone(c.Data), random.IntN(4)
		for i := range rows {
			for j := range cols {
				sum := at(c, i, j) * float64(way%2)
				for p := range depth {
					sum += at(a, i, p) * at(b, p, j)
				}
				want[i*c.RowStride+j] = float32(sum)
			}
		}
		var packed Packed
		packed.Pack(b)
		[]func(){
			func() { MatMul(c, a, b) }, func() { MatMulAdd(c, a, b) },
			func() { packed.Mul(c, a) }, func() { packed.MulAdd(c, a) },
		}[way]()
		expectClose(t, fmt.Sprintf("way %d, %dx%dx%d", way, rows, depth, cols), c.Data, want, 1e-4)
	})
}

func TestClosenessMatchesItsFormula(t *testing.T) {
	onEachPath(t, 50, func(t *testing.T, random *rand.Rand) {
		squares := noise(random, random.IntN(100))
		want := make([]float32, len(squares))
		for i, square := range squares {
			want[i] = float32(1 / (1 + math.Sqrt(max(float64(square), 1e-6))))
		}
		Closeness(squares, 1e-6)
		expectClose(t, "closeness", squares, want, 1e-6)

		gradient := noise(random, len(squares))
		for i, a := range squares {
			want[i] = 0
			if distance := 1/float64(a) - 1; a < 0.9 {
				want[i] = float32(float64(gradient[i]*a*a) / distance)
			}
		}
		ClosenessBackward(gradient, squares, 0.9)
		expectClose(t, "its gradient", gradient, want, 1e-5)
	})
}

func TestPoolingMatchesASort(t *testing.T) {
	onEachPath(t, 120, func(t *testing.T, random *rand.Rand) {
		p := Pooler{Half: 1 + random.IntN(40), Filters: 1 + random.IntN(3), K: 1 + random.IntN(10)}
		d, width, channels := 2*p.Half, 1+random.IntN(4), 1+random.IntN(2)
		p.Stride = channels*d + random.IntN(5)
		for tap := range width * channels {
			p.Offsets = append(p.Offsets, tap%width*p.Stride+tap/width*d)
		}
		positions := p.K + random.IntN(30)
		if random.IntN(30) == 0 {
			positions = MaxPositions
		}
		// Eighths make every sum exact, so ties are many and the same on every path.
		x, filters := noise(random, (positions+width-1+Slack)*p.Stride), noise(random, p.Filters*p.FilterSize())
		for _, numbers := range [][]float32{x, filters} {
			for i, number := range numbers {
				numbers[i] = float32(math.Round(8*float64(number))) / 8
			}
		}
		size := p.Filters * p.K * p.Half
		values, places := make([]float32, size), make([]int32, size)
		p.Pool(values, places, x, filters, positions, true)

		wantValues, wantPlaces := poolBySorting(&p, x, filters, positions)
		if !slices.Equal(places, wantPlaces) {
			t.Fatalf("%+v: places are %v, want %v", p, places, wantPlaces)
		}
		expectClose(t, "pooled values", values, wantValues, 1e-5)
	})
}

func poolBySorting(p *Pooler, x, filters []float32, positions int) ([]float32, []int32) {
	values, places := make([]float32, p.Filters*p.K*p.Half), make([]int32, p.Filters*p.K*p.Half)
	for f := range p.Filters {
		filter := filters[f*p.FilterSize():]
		for lane := range p.Half {
			folded, order, passed := make([]float32, positions), make([]int32, positions), make([]int32, positions)
			for position := range positions {
				order[position] = int32(position)
				for side, row := range []int{lane, lane + p.Half} {
					sum := filter[row]
					for tap, offset := range p.Offsets {
						sum += filter[(1+tap)*2*p.Half+row] * x[position*p.Stride+offset+row]
					}
					folded[position] += max(sum, 0)
					passed[position] |= gates(sum > 0 && side == 0, sum > 0 && side == 1)
				}
			}
			slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(folded[b], folded[a]) })
			slices.Sort(order[:p.K])
			for slot, position := range order[:p.K] {
				out := (f*p.K+slot)*p.Half + lane
				values[out], places[out] = folded[position], position|passed[position]
			}
		}
	}
	return values, places
}

func expectClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("%s: element %d is %g, want %g", what, i, got[i], want[i])
		}
	}
}

func BenchmarkPackedMul(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, shape := range [][3]int{{100, 64, 64}, {16, 1024, 128}, {128, 384, 1536}, {128, 1536, 384}} {
		rows, depth, cols := shape[0], shape[1], shape[2]
		EachPath(func(name string) {
			b.Run(fmt.Sprintf("%dx%dx%d/%s", rows, depth, cols, name), func(b *testing.B) {
				var packed Packed
				packed.Pack(View(noise(random, depth*cols), depth, cols))
				a, c := View(noise(random, rows*depth), rows, depth), NewMatrix(rows, cols)
				for b.Loop() {
					packed.Mul(c, a)
				}
				b.ReportMetric(float64(2*rows*depth*cols*b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		})
	}
}
