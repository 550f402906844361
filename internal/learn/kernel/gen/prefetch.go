package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// prefetch asks for each cache line of some bytes. It has no vectors, so one width serves both paths.
func (w width) prefetch() {
	const line = 64
	w.function("prefetch", "func(first *byte, size int)")
	at, end := param("first"), param("size")
	ADDQ(at, end)
	ANDQ(I8(-line), at)
	Label("line")
	PREFETCHT0(Mem{Base: at})
	ADDQ(U8(line), at)
	CMPQ(at, end)
	JB(LabelRef("line"))
	RET()
}
