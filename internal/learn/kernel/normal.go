package kernel

import "github.com/tphakala/simd/f32"

// A minimax fit of (Φ(x) - 1/2) / x as a ratio of polynomials in x², the highest power first.
var (
	normalAbove = [6]float32{2.22404348e-08, 6.47830059e-06, 0.000179900767, 0.00474445951, 0.034884101, 0.398942144}
	normalBelow = [6]float32{1.19207596e-06, 7.74730238e-05, 0.00194652698, 0.029246787, 0.254106211, 1}
)

// normalReach is where the fit ends. Beyond it Φ is 0 or 1 to float32's precision.
const normalReach = 5.5

// NormalCDF sets dst to Φ(src), the standard normal distribution function, to within 3e-7.
func NormalCDF(dst, src []float32) {
	dst = dst[:len(src)]
	if lanes := active.lanes; lanes > 0 && len(src) >= lanes {
		active.normalCDF(&dst[0], &src[0], len(src)/lanes, &normalAbove[0], &normalBelow[0])
		done := len(src) / lanes * lanes
		dst, src = dst[done:], src[done:]
	}
	if len(src) == 0 {
		return
	}
	spare := spares.Get().(*Packed)
	spare.data = Grow(spare.data, 2*len(src))
	squares, polynomial := spare.data[:len(src)], spare.data[len(src):]
	f32.Clamp(dst, src, -normalReach, normalReach)
	f32.Mul(squares, dst, dst)
	horner(polynomial, squares, normalAbove[:])
	f32.Mul(dst, dst, polynomial)
	horner(polynomial, squares, normalBelow[:])
	f32.Div(dst, dst, polynomial)
	f32.AddScalar(dst, dst, 0.5)
	spares.Put(spare)
}

func horner(sum, x, coefficients []float32) {
	f32.Affine(sum, x, coefficients[0], coefficients[1])
	for _, next := range coefficients[2:] {
		f32.Mul(sum, sum, x)
		f32.AddScalar(sum, sum, next)
	}
}
