package nn

import (
	"math/rand/v2"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
)

// Dropout zeroes a share of its input at random, and scales up the rest to keep the mean.
// It serves one goroutine.
type Dropout struct{ mask []float32 }

// Forward works in place. The share counts in 256ths; a share of zero needs no source of chance.
func (d *Dropout) Forward(x []float32, share float32, random *rand.Rand) {
	cut := uint64(share * 256)
	if cut == 0 {
		d.mask = d.mask[:0]
		return
	}
	d.mask = kernel.Grow(d.mask, len(x))
	factors := [2]float32{256 / float32(256-cut), 0}
	var bits uint64
	for i := range d.mask {
		if i%8 == 0 {
			bits = random.Uint64()
		}
		d.mask[i], bits = factors[(bits&255-cut)>>63], bits>>8
	}
	f32.Mul(x, x, d.mask)
}

// Backward turns the gradient of the last output into that of its input, in place.
func (d *Dropout) Backward(dy []float32) {
	if len(d.mask) > 0 {
		f32.Mul(dy, dy, d.mask)
	}
}
