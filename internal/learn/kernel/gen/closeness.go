package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// closeness turns squared distances into 1 / (1 + distance), in place.
func (w width) closeness() {
	w.function("closeness", "func(squares *float32, vectors int, floor float32)")
	squares, floor, one := param("squares"), w.floatParam("floor"), w.float(1)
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

// closenessBackward multiplies each gradient by a^3 / (1 - a), or by zero where a is at least limit.
func (w width) closenessBackward() {
	w.function("closenessBackward", "func(gradient, closeness *float32, vectors int, limit float32)")
	gradient, closeness := param("gradient"), param("closeness")
	limit, one := w.floatParam("limit"), w.float(1)
	repeat("vector", param("vectors"), func() {
		a, v, rest, below := w.vector(), w.vector(), w.vector(), w.vector()
		VMOVUPS(Mem{Base: closeness}, a)
		VSUBPS(limit, a, below)
		VPSRAD(U8(31), below, below)
		VSUBPS(a, one, rest)
		VMULPS(a, a, v)
		VMULPS(a, v, v)
		VDIVPS(rest, v, v)
		VMULPS(Mem{Base: gradient}, v, v)
		VANDPS(below, v, v)
		VMOVUPS(v, Mem{Base: gradient})
		ADDQ(U8(w.bytes()), gradient)
		ADDQ(U8(w.bytes()), closeness)
	})
	finish()
}
