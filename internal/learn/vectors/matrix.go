package vectors

import (
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// matrix is a table of rows of size d.
type matrix struct {
	values []float32
	d      int
}

func newMatrix(rows, d int) matrix { return matrix{make([]float32, rows*d), d} }

func (m matrix) rows() int { return len(m.values) / m.d }

func (m matrix) row(i int) []float32 { return m.values[i*m.d : (i+1)*m.d] }

func (m matrix) view() kernel.Matrix { return kernel.View(m.values, m.rows(), m.d) }

// randomise gives each row a random direction and the given length.
func (m matrix) randomise(random *rand.Rand, size float32) {
	for i := range m.rows() {
		randomDirection(m.row(i), random, size)
	}
}

func randomDirection(row []float32, random *rand.Rand, size float32) {
	for i := range row {
		row[i] = float32(random.NormFloat64())
	}
	resize(row, size)
}

// resize scales a vector to the given length. Zeros stay zeros.
func resize(vector []float32, size float32) {
	f32.Normalize(vector, vector)
	f32.Scale(vector, vector, size)
}

// standardise centres the rows of the words that occurred and gives them the standard length.
// The other words get random directions. It returns the mean that it took away.
func (m matrix) standardise(counts []int, random *rand.Rand) []float32 {
	mean, seen := make([]float32, m.d), 0
	for id, count := range counts {
		if count > 0 {
			f32.Add(mean, mean, m.row(id))
			seen++
		}
	}
	f32.Scale(mean, mean, 1/float32(seen+1)) // one more, so that a lone word keeps a direction
	for id, count := range counts {
		if row := m.row(id); count > 0 {
			f32.Sub(row, row, mean)
			resize(row, length)
		} else {
			randomDirection(row, random, length)
		}
	}
	return mean
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x766563746f7273)) }
