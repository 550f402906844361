package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A run of a row has fixedRun bytes, then its scale and its sums' start. fixed.go explains them.
const (
	fixedRun           = 64
	runScale, runStart = fixedRun, fixedRun + 4
	runBytes           = fixedRun + 8
	prefetchStep       = 8 // vectors
)

// fixedMul is matMul for 8-bit integers, four to a lane: it multiplies all of a by a panel of b
// that is two vectors wide, and adds the product to c. aRow counts groups of four bytes.
func (w width) fixedMul() {
	w.function("fixedMul", "func(c *float32, cRow int, a *byte, aRow int, b *uint32, rows, runs int, next *uint32)")
	c, a, next := param("c"), param("a"), param("next")
	cRow, aRows := byteStride("cRow"), newRows(byteStride("aRow"))

	eachTile(aRows, a, func(height int) {
		column, b := copyOf(a), param("b")
		repeat(fmt.Sprint("run", height), param("runs"), func() {
			sums := w.vectors(2 * height)
			for i, sum := range sums {
				VBROADCASTSS(aRows.at(column, i/2).Offset(runStart), sum)
			}
			// A whole encoder's weights do not stay in the cache, so each tile asks for a part of the next panel.
			for line := 0; line < prefetchStep*w.bytes(); line += 64 {
				PREFETCHT1(Mem{Base: next, Disp: line})
			}
			ADDQ(U32(prefetchStep*w.bytes()), next)
			for four := range fixedRun / 4 {
				w.addFours(sums, aRows, column, 4*four, Mem{Base: b, Disp: 2 * four * w.bytes()})
			}
			ADDQ(U32(2*fixedRun/4*w.bytes()), b)

			target, ones := copyOf(c), w.integer(0x0001_0001)
			for row := range height {
				scale := w.vector()
				VBROADCASTSS(aRows.at(column, row).Offset(runScale), scale)
				for v, sum := range sums[2*row:][:2] {
					VPMADDWD(ones, sum, sum)
					VCVTDQ2PS(sum, sum)
					VMULPS(Mem{Base: b, Disp: v * w.bytes()}, sum, sum)
					VFMADD213PS(Mem{Base: target, Disp: v * w.bytes()}, scale, sum)
					VMOVUPS(sum, Mem{Base: target, Disp: v * w.bytes()})
				}
				ADDQ(cRow, target)
			}
			ADDQ(U32(2*w.bytes()), b)
			ADDQ(U8(runBytes), column)
		})
		for range height {
			ADDQ(cRow, c)
		}
	})
	finish()
}

// addFours multiplies four bytes of each row by those of each column, and adds each pair's products to a 16-bit sum.
func (w width) addFours(sums []reg.VecVirtual, aRows rows, a reg.Register, at int, b Mem) {
	panel := w.vectors(2)
	for v := range panel {
		VMOVUPS(b.Offset(v*w.bytes()), panel[v])
	}
	for row := range len(sums) / 2 {
		factor, product := w.vector(), w.vector()
		VBROADCASTSS(aRows.at(a, row).Offset(at), factor)
		VPMADDUBSW(factor, panel[0], product)
		VPMADDUBSW(factor, panel[1], factor)
		VPADDW(product, sums[2*row], sums[2*row])
		VPADDW(factor, sums[2*row+1], sums[2*row+1])
	}
}
