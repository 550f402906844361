package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// normalCDF gives 1/2 + x·P(x²)/Q(x²), with x held within the fit's reach.
// P and Q have six coefficients each, the highest first.
func (w width) normalCDF() {
	w.function("normalCDF", "func(dst, src *float32, vectors int, p, q *float32)")
	horner := func(coefficients reg.Register, x reg.VecVirtual) reg.VecVirtual {
		const count = 6
		sum, next := w.vector(), w.vector()
		VBROADCASTSS(Mem{Base: coefficients}, sum)
		for i := 1; i < count; i++ {
			VBROADCASTSS(Mem{Base: coefficients, Disp: 4 * i}, next)
			VFMADD213PS(next, x, sum)
		}
		return sum
	}
	dst, src, p, q := param("dst"), param("src"), param("p"), param("q")
	highest, lowest, half := w.float(5.5), w.zero(), w.float(0.5)
	VSUBPS(highest, lowest, lowest)
	repeat("vector", param("vectors"), func() {
		x, square := w.vector(), w.vector()
		VMINPS(Mem{Base: src}, highest, x)
		VMAXPS(lowest, x, x)
		VMULPS(x, x, square)
		above, below := horner(p, square), horner(q, square)
		VDIVPS(below, above, above)
		VFMADD213PS(half, above, x)
		VMOVUPS(x, Mem{Base: dst})
		ADDQ(U8(w.bytes()), src)
		ADDQ(U8(w.bytes()), dst)
	})
	finish()
}
