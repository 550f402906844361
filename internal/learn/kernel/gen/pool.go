package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// convolveFold convolves one vector of lanes in each half of x with one filter,
// and writes the sum of their positive parts to strip, a vector for each position.
// The first half's positive part goes to firsts.
func (w width) convolveFold() {
	w.function("convolveFold", "func(strip, firsts, x *float32, xRow, half int, offsets *int, taps int, filter *float32, tiles int)")
	strip, x, xRows, half := param("strip"), param("x"), newRows(byteStride("xRow")), byteStride("half")
	firsts, zero := param("firsts"), w.zero()
	repeat("tile", param("tiles"), func() {
		filter, offsets := param("filter"), param("offsets")
		sums := [2][]reg.VecVirtual{w.vectors(tileRows), w.vectors(tileRows)}
		for _, side := range sums {
			VMOVUPS(Mem{Base: filter}, side[0]) // the bias
			ADDQ(half, filter)
			for _, sum := range side[1:] {
				VMOVAPS(side[0], sum)
			}
		}
		repeat("tap", param("taps"), func() {
			from := GP64()
			MOVQ(Mem{Base: offsets}, from)
			LEAQ(Mem{Base: x, Index: from, Scale: 4}, from)
			for i, side := range sums {
				weight := w.vector()
				VMOVUPS(Mem{Base: filter}, weight)
				ADDQ(half, filter)
				for row, sum := range side {
					VFMADD231PS(xRows.at(from, row), weight, sum)
				}
				if i == 0 {
					ADDQ(half, from)
				}
			}
			ADDQ(U8(8), offsets)
		})
		for row := range tileRows {
			// Negative floats are negative integers too, and the integer maximum is the cheaper one.
			VPMAXSD(zero, sums[0][row], sums[0][row])
			VPMAXSD(zero, sums[1][row], sums[1][row])
			VMOVUPS(sums[0][row], Mem{Base: firsts, Disp: row * w.bytes()})
			VADDPS(sums[1][row], sums[0][row], sums[0][row])
			VMOVUPS(sums[0][row], Mem{Base: strip, Disp: row * w.bytes()})
		}
		ADDQ(U32(tileRows*w.bytes()), strip)
		ADDQ(U32(tileRows*w.bytes()), firsts)
		xRows.advance(x)
	})
	finish()
}

const (
	maxK      = 8
	placeBits = 10
	valueBits = 31 - placeBits
	lastPlace = 1<<placeBits - 1
)

// kMax finds each lane's k largest values in a strip, and writes them and their places in order of place.
// A value, as a fraction of its lane's largest, shares one integer with its place, so that a chain of
// minima and maxima carries both.
func (w width) kMax(k int) {
	w.function(fmt.Sprint("kMax", k), "func(values *float32, places *int32, outRow int, strip *float32, positions int)")
	largest, strip := w.float(1e-20), param("strip")
	repeat("largest", param("positions"), func() {
		VPMAXSD(Mem{Base: strip}, largest, largest)
		ADDQ(U8(w.bytes()), strip)
	})
	scale := w.float(1<<valueBits - 2)
	VDIVPS(largest, scale, scale)

	best := make([]reg.VecVirtual, k)
	for i := range best {
		best[i] = w.zero()
	}
	// Places count down, so that the earlier of two equal values wins.
	place, one, strip := w.integer(lastPlace), w.integer(1), param("strip")
	repeat("position", param("positions"), func() {
		key := w.vector()
		VMULPS(Mem{Base: strip}, scale, key)
		VCVTPS2DQ(key, key)
		VPSLLD(U8(placeBits), key, key)
		VORPS(place, key, key)
		VPSUBD(one, place, place)
		w.insert(key, best)
		ADDQ(U8(w.bytes()), strip)
	})

	// With the place in the upper bits, the same chain sorts by place.
	mask := w.integer(lastPlace)
	for i, key := range best {
		upper := w.vector()
		VANDPS(mask, key, upper)
		VPSLLD(U8(valueBits), upper, upper)
		VPSRLD(U8(placeBits), key, key)
		VORPS(key, upper, upper)
		VXORPS(key, key, key)
		w.insert(upper, best[:i+1])
	}

	values, places, outRow := param("values"), param("places"), byteStride("outRow")
	valueMask := w.integer(1<<valueBits - 1)
	for _, key := range best {
		value := w.vector()
		VANDPS(valueMask, key, value)
		VCVTDQ2PS(value, value)
		VDIVPS(scale, value, value)
		VMOVUPS(value, Mem{Base: values})
		VPSRLD(U8(valueBits), key, key)
		VPSUBD(key, mask, key)
		VMOVUPS(key, Mem{Base: places})
		ADDQ(outRow, values)
		ADDQ(outRow, places)
	}
	finish()
}

// insert puts key among the descending best, lane by lane, and drops the smallest.
func (w width) insert(key reg.VecVirtual, best []reg.VecVirtual) {
	for i, held := range best {
		smaller := w.vector()
		if i < len(best)-1 {
			VPMINSD(key, held, smaller)
		}
		VPMAXSD(key, held, held)
		key = smaller
	}
}
