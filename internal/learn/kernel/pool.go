package kernel

import "github.com/tphakala/simd/f32"

const (
	// MaxPositions is the longest convolution that a [Pooler] takes.
	MaxPositions = 1024
	// Slack is the number of rows that a [Pooler] may read past the last that counts.
	Slack = tileRows - 1
)

// Pooler convolves each lane of a sentence alone, takes the positive part, folds lane i onto lane
// i+Half, and keeps each folded lane's K largest values in their order. It serves one goroutine.
type Pooler struct {
	Half, Filters, K int
	// Offsets holds, for each of a filter's taps, how far into the input it reads at position 0.
	Offsets []int
	// Stride is the distance between positions in the input.
	Stride int

	strip []float32
	lives []live
}

// FilterSize is the number of floats in one filter: a bias, then each tap, all 2*Half wide.
func (p *Pooler) FilterSize() int { return (1 + len(p.Offsets)) * 2 * p.Half }

// Pool writes values and the places they came from, both [Filters][K][Half], for at least K positions.
// Only places written for training serve [Pooler.Unpool].
// Values that differ by less than a millionth of their lane's largest may count as equal,
// and the earlier of equal values wins.
func (p *Pooler) Pool(values []float32, places []int32, x, filters []float32, positions int, training bool) {
	if positions < p.K || positions > MaxPositions {
		panic("kernel: too few or too many positions to pool")
	}
	size := p.Filters * p.K * p.Half
	values, places, filters = values[:size], places[:size], filters[:p.Filters*p.FilterSize()]
	lanes := active.lanes
	if lanes == 0 || p.Half < lanes || p.K > len(active.kMax) {
		p.poolPortable(values, places, x, filters, positions)
		return
	}
	padded := roundUp(positions, tileRows)
	for _, offset := range p.Offsets {
		_ = x[offset+(padded-1)*p.Stride+2*p.Half-1]
	}
	p.strip = Grow(p.strip, 2*padded*widest)
	folded, firsts := p.strip[:padded*lanes], p.strip[padded*lanes:]
	for next := 0; next < p.Half; next += lanes {
		lane := min(next, p.Half-lanes) // the last block overlaps the one before
		for f := range p.Filters {
			filter, out := &filters[f*p.FilterSize()+lane], f*p.K*p.Half+lane
			active.convolveFold(&folded[0], &firsts[0], &x[lane], p.Stride, p.Half, &p.Offsets[0], len(p.Offsets), filter, padded/tileRows)
			active.kMax[p.K-1](&values[out], &places[out], p.Half, &folded[0], positions)
			for slot := 0; slot < p.K && training; slot++ {
				addGates(places[out+slot*p.Half:][:lanes], folded, firsts)
			}
		}
	}
}

func addGates(places []int32, folded, firsts []float32) {
	for lane, place := range places {
		at := int(place)*len(places) + lane
		places[lane] |= gates(firsts[at] > 0, folded[at] > firsts[at])
	}
}

func (p *Pooler) poolPortable(values []float32, places []int32, x, filters []float32, positions int) {
	d := 2 * p.Half
	p.strip = Grow(p.strip, d+p.Half)
	sums, least := p.strip[:d], p.strip[d:]
	for f := range p.Filters {
		filter := filters[f*p.FilterSize():]
		kept, keptAt := values[f*p.K*p.Half:][:p.K*p.Half], places[f*p.K*p.Half:][:p.K*p.Half]
		fill(kept, -1)
		fill(least, -1)
		for position := range positions {
			copy(sums, filter)
			for tap, offset := range p.Offsets {
				f32.MulAdd(sums, filter[(1+tap)*d:][:d], x[position*p.Stride+offset:][:d])
			}
			f32.ReLUInPlace(sums)
			for lane, first := range sums[:p.Half] {
				if value := first + sums[p.Half+lane]; value > least[lane] {
					place := int32(position) | gates(first > 0, value > first)
					least[lane] = p.replace(kept[lane:], keptAt[lane:], least[lane], value, place)
				}
			}
		}
	}
}

// replace drops a lane's last value that equals least, appends a new one, and returns the new least.
func (p *Pooler) replace(kept []float32, keptAt []int32, least, value float32, position int32) float32 {
	for i := (p.K - 1) * p.Half; i >= 0; i -= p.Half {
		kept[i], value = value, kept[i]
		keptAt[i], position = position, keptAt[i]
		if value == least {
			break
		}
	}
	least = kept[0]
	for i := p.Half; i < p.K*p.Half; i += p.Half {
		least = min(least, kept[i])
	}
	return least
}

func fill(s []float32, value float32) {
	for i := range s {
		s[i] = value
	}
}
