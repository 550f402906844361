package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// closeness turns squared distances into 1 / (1 + distance), in place.
func (w width) closeness() {
	w.function("closeness", "func(squares *float32, vectors int, floor float32)")
	squares, floor := param("squares"), w.vector()
	Load(Param("floor"), floor.AsX())
	VBROADCASTSS(floor.AsX(), floor)
	one := w.float(1)
	repeat("vector", param("vectors"), func() {
		v := w.vector()
		VMAXPS(Mem{Base: squares}, floor, v)
		VSQRTPS(v, v)
		VADDPS(one, v, v)
		VDIVPS(v, one, v)
		VMOVUPS(v, Mem{Base: squares})
		ADDQ(U8(w.bytes()), squares)
	})
	finish()
}
