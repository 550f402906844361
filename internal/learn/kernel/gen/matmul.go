package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// matMul multiplies all of a by a panel of b that is one or two vectors wide.
func (w width) matMul(vectors int) {
	w.function(fmt.Sprint("matMul", vectors),
		"func(c *float32, cRow int, a *float32, aRow, aCol int, b *float32, bRow, rows, depth, add int)")
	c, a := param("c"), param("a")
	cRow, aRows, aCol, bRow := byteStride("cRow"), newRows(byteStride("aRow")), byteStride("aCol"), byteStride("bRow")

	eachTile(aRows, a, func(height int) {
		sums := w.vectors(height * vectors)
		for _, sum := range sums {
			VXORPS(sum, sum, sum)
		}
		column, b := copyOf(a), param("b")
		repeat(fmt.Sprint("depth", height), param("depth"), func() {
			panel := w.vectors(vectors)
			for v := range panel {
				VMOVUPS(Mem{Base: b, Disp: v * w.bytes()}, panel[v])
			}
			for row := range height {
				factor := w.vector()
				VBROADCASTSS(aRows.at(column, row), factor)
				for v := range panel {
					VFMADD231PS(factor, panel[v], sums[row*vectors+v])
				}
			}
			ADDQ(aCol, column)
			ADDQ(bRow, b)
		})

		store := fmt.Sprint("store", height)
		add, old := param("add"), copyOf(c)
		TESTQ(add, add)
		JZ(LabelRef(store))
		for i, sum := range sums {
			VADDPS(Mem{Base: old, Disp: i % vectors * w.bytes()}, sum, sum)
			if i%vectors == vectors-1 {
				ADDQ(cRow, old)
			}
		}
		Label(store)
		for i, sum := range sums {
			VMOVUPS(sum, Mem{Base: c, Disp: i % vectors * w.bytes()})
			if i%vectors == vectors-1 {
				ADDQ(cRow, c)
			}
		}
	})
	finish()
}

// eachTile covers as many rows of a as the parameter rows says: whole tiles, then a lower one.
func eachTile(aRows rows, a reg.Register, tile func(height int)) {
	left := param("rows")
	Label("tiles")
	CMPQ(left, U8(tileRows))
	JL(LabelRef("rest1"))
	tile(tileRows)
	aRows.advance(a)
	SUBQ(U8(tileRows), left)
	JMP(LabelRef("tiles"))
	for height := 1; height < tileRows; height++ {
		Label(fmt.Sprint("rest", height))
		CMPQ(left, U8(height))
		JNE(LabelRef(fmt.Sprint("rest", height+1)))
		tile(height)
	}
	Label(fmt.Sprint("rest", tileRows))
}
