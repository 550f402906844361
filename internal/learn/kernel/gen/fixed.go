package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const (
	// fixedUnroll is the number of pairs in a turn of the inner loop.
	fixedUnroll = 4
	// prefetchVectors reaches the next call's panel. A whole encoder's weights do not stay in the cache.
	prefetchVectors = 128
)

// fixedMul is matMul for 16-bit integers, two to a lane: it multiplies all of a by a panel of b
// that is two vectors wide, scales each sum by its row and column, and adds it to c.
// aRow and pairs count pairs of integers.
func (w width) fixedMul() {
	w.function("fixedMul", "func(c *float32, cRow int, a *int16, aRow int, b *int16, rowScales, colScales *float32, rows, pairs int)")
	c, a, rowScales := param("c"), param("a"), param("rowScales")
	cRow, aRows := byteStride("cRow"), newRows(byteStride("aRow"))

	eachTile(aRows, a, func(height int) {
		sums := w.vectors(2 * height)
		for _, sum := range sums {
			VXORPS(sum, sum, sum)
		}
		column, b, turns := copyOf(a), param("b"), param("pairs")
		SHRQ(U8(2), turns)
		repeat(fmt.Sprint("depth", height), turns, func() {
			for pair := range fixedUnroll {
				panel := w.vectors(2)
				for v := range panel {
					VMOVUPS(Mem{Base: b, Disp: (2*pair + v) * w.bytes()}, panel[v])
				}
				for line := 0; line < 2*w.bytes(); line += 64 {
					PREFETCHT0(Mem{Base: b, Disp: (2*pair+prefetchVectors)*w.bytes() + line})
				}
				for row := range height {
					factor, product := w.vector(), w.vector()
					VBROADCASTSS(aRows.at(column, row).Offset(4*pair), factor)
					VPMADDWD(panel[0], factor, product)
					VPMADDWD(panel[1], factor, factor)
					VPADDD(product, sums[2*row], sums[2*row])
					VPADDD(factor, sums[2*row+1], sums[2*row+1])
				}
			}
			ADDQ(U8(4*fixedUnroll), column)
			ADDQ(U32(2*fixedUnroll*w.bytes()), b)
		})

		colScales := param("colScales")
		for row := range height {
			scale := w.vector()
			VBROADCASTSS(Mem{Base: rowScales, Disp: 4 * row}, scale)
			for v, sum := range sums[2*row:][:2] {
				VCVTDQ2PS(sum, sum)
				VMULPS(Mem{Base: colScales, Disp: v * w.bytes()}, sum, sum)
				VFMADD213PS(Mem{Base: c, Disp: v * w.bytes()}, scale, sum)
				VMOVUPS(sum, Mem{Base: c, Disp: v * w.bytes()})
			}
			ADDQ(cRow, c)
		}
		ADDQ(U8(4*height), rowScales)
	})
	finish()
}
