package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// These shuffles swap an element with its neighbour, and a pair with the other pair.
const neighbour, otherPair = U8(0b10_11_00_01), U8(0b01_00_11_10)

// fixRuns turns floats into the runs that fixedMul takes as rows. Packing works within 128 bits, so one width serves both paths.
// Each run is one long chain of steps, and in two passes more of them overlap.
func (w width) fixRuns() {
	w.function("fixRuns", "func(runs *byte, values *float32, count int, perLength, perPair, tiny float32)")
	w.scaleRuns()
	w.roundRuns()
	finish()
}

func eachRun(label string, job func(run, values Mem)) {
	runs, values := param("runs"), param("values")
	repeat(label, param("count"), func() {
		job(Mem{Base: runs}, Mem{Base: values})
		ADDQ(U32(4*fixedRun), values)
		ADDQ(U8(runBytes), runs)
	})
}

// scaleRuns sets each scale by the longer half or by the largest pair, whichever needs more.
func (w width) scaleRuns() {
	perLength, perPair, tiny, magnitude := w.floatParam("perLength"), w.floatParam("perPair"), w.floatParam("tiny"), w.integer(1<<31-1)
	eachRun("scale", func(run, values Mem) {
		squares, pairs, x, y := w.zero(), w.zero(), w.vector(), w.vector()
		for at := 0; at < 4*fixedRun; at += w.bytes() {
			VANDPS(values.Offset(at), magnitude, x)
			VFMADD231PS(x, x, squares)
			VPERMILPS(neighbour, x, y)
			VADDPS(x, y, x)
			VMAXPS(x, pairs, pairs)
		}
		VPERMILPS(neighbour, squares, x)
		VADDPS(x, squares, squares)
		VPERM2F128(U8(1), squares, squares, x)
		VADDPS(x, squares, squares)
		VPERM2F128(U8(1), pairs, pairs, x)
		VMAXPS(x, pairs, pairs)
		scale := squares
		VSQRTPS(squares, scale)
		VMULPS(perLength, scale, scale)
		VMULPS(perPair, pairs, pairs)
		VMAXPS(pairs, scale, scale)
		VPERMILPS(otherPair, scale, x)
		VMAXPS(x, scale, scale)
		VADDPS(tiny, scale, scale)
		VMOVSS(scale.AsX(), run.Offset(runScale))
	})
}

// roundRuns sets each run's bytes, and starts its two sums at -128 times their elements' total.
func (w width) roundRuns() {
	table := GLOBL("packedOrder", RODATA|NOPTR)
	for i, place := range []U32{0, 4, 1, 5, 2, 6, 3, 7} {
		DATA(4*i, place)
	}
	one, byteOnes, order := w.float(1), w.integer(0x0101_0101), w.vector()
	VMOVDQU(table, order)
	eachRun("round", func(run, values Mem) {
		factor, totals, x := w.vector(), w.zero(), w.vector()
		VBROADCASTSS(run.Offset(runScale), factor)
		VDIVPS(factor, one, factor)
		for at := 0; at < fixedRun; at += w.bytes() {
			parts := w.vectors(4)
			for i, part := range parts {
				VMULPS(values.Offset(4*at+i*w.bytes()), factor, part)
				VCVTPS2DQ(part, part)
			}
			VPACKSSDW(parts[1], parts[0], parts[0])
			VPACKSSDW(parts[3], parts[2], parts[2])
			VPACKSSWB(parts[2], parts[0], x)
			VPERMD(x, order, x)
			VMOVDQU(x, run.Offset(at))
			VPMADDUBSW(x, byteOnes, x)
			VPSUBW(x, totals, totals)
		}
		VPERM2F128(U8(1), totals, totals, x)
		VPADDW(x, totals, totals)
		for _, swap := range []U8{neighbour, otherPair} {
			VPSHUFD(swap, totals, x)
			VPADDW(x, totals, totals)
		}
		VPSLLW(U8(7), totals, totals)
		VMOVD(totals.AsX(), run.Offset(runStart))
	})
}
