package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// above sets a bit for each 16-bit value that exceeds floor, for count masks of 32. AVX-512 compares in
// another way, so one width serves both paths.
func (w width) above() {
	w.function("above", "func(masks *uint64, values *int16, count, floor int)")
	masks, values, floor := param("masks"), param("values"), w.splat(param("floor"))
	VPBROADCASTW(floor.AsX(), floor)
	repeat("mask", param("count"), func() {
		halves, mask := w.vectors(2), GP32()
		for i, half := range halves {
			VMOVDQU(Mem{Base: values, Disp: i * w.bytes()}, half)
			VPCMPGTW(floor, half, half)
		}
		VPACKSSWB(halves[1], halves[0], halves[0])
		VPERMQ(U8(0b11_01_10_00), halves[0], halves[0]) // packing interleaves the halves
		VPMOVMSKB(halves[0], mask)
		MOVL(mask, Mem{Base: masks})
		ADDQ(U8(2*w.bytes()), values)
		ADDQ(U8(4), masks)
	})
	finish()
}
