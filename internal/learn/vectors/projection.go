package vectors

import (
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/state"
)

// projection takes vectors of another size to their D principal components.
type projection struct {
	D      int
	Centre state.Array[float32]
	Axes   state.Array[float32] // len(Centre) x D
}

// fitProjection finds the axes by subspace iteration. It centres the samples in place.
func fitProjection(samples matrix, d int, random *rand.Rand) projection {
	size := samples.d
	p := projection{D: d, Centre: make([]float32, size), Axes: make([]float32, size*d)}
	for i := range samples.rows() {
		f32.AddScaled(p.Centre, 1/float32(samples.rows()+1), samples.row(i))
	}
	for i := range samples.rows() {
		f32.Sub(samples.row(i), samples.row(i), p.Centre)
	}
	covariance := kernel.NewMatrix(size, size)
	kernel.MatMul(covariance, samples.view().T(), samples.view())
	// With a ridge, few samples still give axes at right angles.
	ridge := 1e-4*f32.MaxAbs(covariance.Data) + 1e-9
	for i := range size {
		covariance.Row(i)[i] += ridge
	}
	axes, next := newMatrix(min(d, size), size), newMatrix(min(d, size), size)
	axes.randomise(random, 1)
	const iterations = 12
	for range iterations {
		kernel.MatMul(next.view(), axes.view(), covariance)
		axes, next = next, axes
		axes.orthonormalise()
	}
	for axis := range axes.rows() {
		for i, value := range axes.row(axis) {
			p.Axes[i*d+axis] = value
		}
	}
	return p
}

func (m matrix) orthonormalise() {
	for i := range m.rows() {
		for j := range i {
			f32.AddScaled(m.row(i), -f32.DotProduct(m.row(i), m.row(j)), m.row(j))
		}
		resize(m.row(i), 1)
	}
}

// apply returns the projected rows, each of the standard length. It centres vectors in place.
func (p *projection) apply(vectors matrix) matrix {
	for i := range vectors.rows() {
		f32.Sub(vectors.row(i), vectors.row(i), p.Centre)
	}
	projected := newMatrix(vectors.rows(), p.D)
	kernel.MatMul(projected.view(), vectors.view(), kernel.View(p.Axes, len(p.Centre), p.D))
	for i := range projected.rows() {
		resize(projected.row(i), length)
	}
	return projected
}
