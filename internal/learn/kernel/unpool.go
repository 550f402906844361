package kernel

// A place's upper bits say which of its two folded rows passed the ReLU.
const (
	gateShift = 16
	placeMask = 1<<gateShift - 1
)

func gates(first, second bool) int32 {
	var bits int32
	if first {
		bits = 1 << gateShift
	}
	if second {
		bits |= 2 << gateShift
	}
	return bits
}

// live is a pooled value's row that passed the ReLU.
type live struct {
	row, at  int32 // at is the row's place in the input, at the pooled position
	gradient float32
}

// Unpool is the backward pass of a Pool for training: it adds to dx and dFilters. Only the pooled
// positions have a gradient, so it visits those alone, which beats a vectorised pass over all of them.
func (p *Pooler) Unpool(dx, dFilters, dValues []float32, places []int32, x, filters []float32) {
	// A cache line's worth of rows at a time, so that x and dx stay in the nearest cache for all filters.
	const block = 16
	d, size := 2*p.Half, p.K*p.Half
	p.lives = Grow(p.lives, p.K*block)
	for side := range 2 {
		for from := 0; from < p.Half; from += block {
			for f := range p.Filters {
				filter, dFilter := filters[f*p.FilterSize():], dFilters[f*p.FilterSize():]
				lives := p.findLives(dValues[f*size:], places[f*size:], side, from, min(from+block, p.Half))
				for _, l := range lives {
					dFilter[l.row] += l.gradient
				}
				for tap, offset := range p.Offsets {
					spread(lives, dx[offset:], dFilter[(1+tap)*d:][:d], x[offset:], filter[(1+tap)*d:][:d])
				}
			}
		}
	}
}

// findLives lists one side of the lanes from and including from, up to to. It has no branch to mispredict.
func (p *Pooler) findLives(dValues []float32, places []int32, side, from, to int) []live {
	lives, count, stride := p.lives, 0, int32(p.Stride)
	for slot := range p.K {
		dValues := dValues[slot*p.Half:][from:to]
		for i, place := range places[slot*p.Half:][from:to] {
			row := int32(side*p.Half + from + i)
			lives[count] = live{row, place&placeMask*stride + row, dValues[i]}
			passed := int(place>>(gateShift+side&1)) & 1
			if dValues[i] == 0 { // as after dropout
				passed = 0
			}
			count += passed
		}
	}
	return lives[:count]
}

func spread(lives []live, dx, dWeights, x, weights []float32) {
	dx, dWeights = dx[:len(x)], dWeights[:len(weights)]
	for _, l := range lives {
		weight, value := weights[l.row], x[l.at]
		dWeights[l.row] += l.gradient * value
		dx[l.at] += l.gradient * weight
	}
}
