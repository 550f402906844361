package blend

import (
	"math"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/state"
)

// faded is what remains of one after age, to about 0.01%. It is several times faster than [math.Exp2].
func faded(age int32, halfLife float32) float32 {
	x := float32(max(age, 0)) / halfLife
	whole := int32(x)
	x -= float32(whole)
	return math.Float32frombits(uint32(127-min(whole, 60))<<23) * (1 + x*(-0.69159+x*(0.23118-0.03959*x)))
}

func log(x float32) float32  { return float32(math.Log(float64(x))) }
func exp(x float32) float32  { return float32(math.Exp(float64(x))) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// scale maps shares to a logarithmic scale from 0 to 1. Its value is the least share that matters.
type scale float32

// apply divides the counts by total, and puts the shares on the scale. Its logarithm is that of [roughLog].
func (s scale) apply(counts []float32, total float32) {
	f32.Affine(counts, counts, 1/(total*float32(s)), 1)
	f32.Int32ToFloat32Scale(counts, state.Recast[int32](counts), 1)
	f32.ClampScale(counts, counts, bitsOfOne, math.MaxInt32, 1/s.span())
}

// share is what a value on the scale stands for.
func (s scale) share(value float32) float32 {
	return float32(s) * (math.Float32frombits(bitsOfOne+uint32(value*s.span())) - 1)
}

func (s scale) span() float32 { return float32(math.Float32bits(1+1/float32(s)) - bitsOfOne) }

const bitsOfOne = 127 << 23

// roughLog is the natural logarithm to within 0.06, read off the float's bits.
func roughLog(x float32) float32 {
	return (float32(math.Float32bits(x))/(1<<23) - 127) * math.Ln2
}

// magnitude maps counts up to some thousands to about 0 to 1.
func magnitude(count float32) float32 { return log(1+max(count, 0)) / 8 }

// softmax turns log-odds into probabilities, in place, and returns the log of their sum.
func softmax(x []float32) float32 {
	const floor = -60 // keeps clear of denormal numbers, which are slow
	highest := f32.Max(x)
	f32.ClampScale(x, x, highest+floor, highest, 1)
	f32.AddScalar(x, x, floor)
	f32.ExpInPlace(x)
	total := f32.Sum(x)
	f32.Scale(x, x, 1/total)
	return highest + log(total)
}

func fill(column []float32, value float32) {
	clear(column)
	f32.AddScalar(column, column, value)
}

func truth(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// join hashes an ordered pair.
func join(a, b uint64) uint64 {
	h := (a*0x9E3779B97F4A7C15 ^ a>>29) + b
	h = (h ^ h>>32) * 0xD6E8FEB86659FD93
	return h ^ h>>32
}

// extended returns s with at least n elements.
func extended[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	return append(s, make([]T, n-len(s))...)
}
