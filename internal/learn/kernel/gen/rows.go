package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// exchangeRows adds chosen rows of a table, each times its weight, to a vector or, the other way,
// the vector times each weight to those rows. Rows are whole vectors, and follow each other.
func (w width) exchangeRows(name string, toTable bool) {
	w.function(name, "func(vector, table *float32, cols int, rows *uint32, weights *float32, count int)")
	vector, table, size, rows, weights := param("vector"), param("table"), byteStride("cols"), param("rows"), param("weights")
	repeat("row", param("count"), func() {
		row, at, weight, sum := GP64(), GP64(), w.vector(), w.vector()
		MOVL(Mem{Base: rows}, row.As32())
		IMULQ(size, row)
		ADDQ(table, row)
		VBROADCASTSS(Mem{Base: weights}, weight)
		from, to := Mem{Base: row, Index: at, Scale: 1}, Mem{Base: vector, Index: at, Scale: 1}
		if toTable {
			from, to = to, from
		}
		XORQ(at, at)
		Label("vector")
		VMOVUPS(to, sum)
		VFMADD231PS(from, weight, sum)
		VMOVUPS(sum, to)
		ADDQ(U8(w.bytes()), at)
		CMPQ(at, size)
		JL(LabelRef("vector"))
		ADDQ(U8(4), rows)
		ADDQ(U8(4), weights)
	})
	finish()
}
