// Command gen writes the kernels' assembly. Each kernel is written once, for any vector width:
// it keeps to sixteen registers and to instructions that AVX2 and AVX-512 spell alike.
package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// width is one instruction set.
type width struct {
	name   string
	lanes  int
	vector func() reg.VecVirtual
}

func main() {
	widths := []width{{"AVX2", 8, YMM}, {"AVX512", 16, ZMM}}
	widths[0].rowDots()
	widths[0].prefetch()
	widths[0].above()
	widths[0].fixRuns()
	for _, w := range widths {
		w.matMul(1)
		w.matMul(2)
		w.fixedMul()
		w.normalCDF()
		w.exchangeRows("addFromRows", false)
		w.exchangeRows("addToRows", true)
		w.convolveFold()
		for k := 1; k <= maxK; k++ {
			w.kMax(k)
		}
		w.closeness()
		w.closenessBackward()
	}
	Generate()
}

func (w width) bytes() int { return 4 * w.lanes }

func (w width) function(name, signature string) {
	TEXT(name+w.name, NOSPLIT, signature)
	Pragma("noescape")
}

func (w width) vectors(count int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, count)
	for i := range vectors {
		vectors[i] = w.vector()
	}
	return vectors
}

func (w width) zero() reg.VecVirtual {
	v := w.vector()
	VXORPS(v, v, v)
	return v
}

// splat fills a vector with the low 32 bits of a register.
func (w width) splat(bits reg.GPVirtual) reg.VecVirtual {
	v := w.vector()
	VMOVD(bits.As32(), v.AsX())
	VBROADCASTSS(v.AsX(), v)
	return v
}

func (w width) integer(value uint32) reg.VecVirtual {
	bits := GP64()
	MOVL(U32(value), bits.As32())
	return w.splat(bits)
}

func (w width) float(value float32) reg.VecVirtual { return w.integer(math.Float32bits(value)) }

func (w width) floatParam(name string) reg.VecVirtual {
	v := w.vector()
	Load(Param(name), v.AsX())
	VBROADCASTSS(v.AsX(), v)
	return v
}

func param(name string) reg.GPVirtual {
	r := GP64()
	Load(Param(name), r)
	return r
}

// byteStride loads a parameter that counts floats, as bytes.
func byteStride(name string) reg.GPVirtual {
	r := param(name)
	SHLQ(U8(2), r)
	return r
}

func copyOf(from reg.Register) reg.GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

// repeat runs body as often as count says, which is at least once, and uses count up.
func repeat(label string, count reg.Register, body func()) {
	Label(label)
	body()
	DECQ(count)
	JNZ(LabelRef(label))
}

func finish() {
	VZEROUPPER()
	RET()
}

// tileRows rows of two vectors fill twelve registers, enough to hide the latency of a multiply-add.
const tileRows = 6

// rows addresses the rows of a tile without a register for each.
type rows struct{ one, three, five reg.GPVirtual }

func newRows(stride reg.GPVirtual) rows {
	r := rows{stride, GP64(), GP64()}
	LEAQ(Mem{Base: stride, Index: stride, Scale: 2}, r.three)
	LEAQ(Mem{Base: stride, Index: stride, Scale: 4}, r.five)
	return r
}

func (r rows) at(base reg.Register, row int) Mem {
	switch row {
	case 0:
		return Mem{Base: base}
	case 3:
		return Mem{Base: base, Index: r.three, Scale: 1}
	case 5:
		return Mem{Base: base, Index: r.five, Scale: 1}
	default:
		return Mem{Base: base, Index: r.one, Scale: uint8(row)}
	}
}

// advance moves base on by one tile.
func (r rows) advance(base reg.Register) { LEAQ(Mem{Base: base, Index: r.three, Scale: 2}, base) }
