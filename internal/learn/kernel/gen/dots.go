package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// rowDots multiplies each row of a table, its elements raised to floor, by a vector. Rows are whole vectors,
// and follow each other. They are short, so summing the lanes is much of the work, and one width serves both paths.
func (w width) rowDots() {
	w.function("rowDots", "func(dots, table *float32, rows, cols int, vector *float32, floor float32)")
	dots, table, size, vector, floor := param("dots"), param("table"), byteStride("cols"), param("vector"), w.floatParam("floor")
	repeat("row", param("rows"), func() {
		at, sum, element, half := GP64(), w.zero(), w.vector(), XMM()
		XORQ(at, at)
		Label("vector")
		VMAXPS(Mem{Base: table, Index: at, Scale: 1}, floor, element)
		VFMADD231PS(Mem{Base: vector, Index: at, Scale: 1}, element, sum)
		ADDQ(U8(w.bytes()), at)
		CMPQ(at, size)
		JL(LabelRef("vector"))
		VEXTRACTF128(U8(1), sum, half)
		VADDPS(half, sum.AsX(), sum.AsX())
		VMOVHLPS(sum.AsX(), sum.AsX(), half)
		VADDPS(half, sum.AsX(), sum.AsX())
		VMOVSHDUP(sum.AsX(), half)
		VADDSS(half, sum.AsX(), half)
		VMOVSS(half, Mem{Base: dots})
		ADDQ(size, table)
		ADDQ(U8(4), dots)
	})
	finish()
}
