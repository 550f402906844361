package kernel

// live is a pooled value's row that passed the ReLU.
type live struct {
	row, at  int32 // at is the row's place in the input, at the pooled position
	gradient float32
}

// Unpool is the backward pass of Pool: it adds to dx and dFilters. Only the pooled positions
// have a gradient, so it visits those alone, which beats a vectorised pass over all of them.
func (p *Pooler) Unpool(dx, dFilters, dValues []float32, places []int32, x, filters []float32) {
	d, size := 2*p.Half, p.K*p.Half
	p.lives, p.strip = Grow(p.lives, 2*size), Grow(p.strip, 2*size)
	for f := range p.Filters {
		filter, dFilter := filters[f*p.FilterSize():], dFilters[f*p.FilterSize():]
		lives := p.findLives(dValues[f*size:][:size], places[f*size:][:size], x, filter)
		for _, l := range lives {
			dFilter[l.row] += l.gradient
		}
		for tap, offset := range p.Offsets {
			spread(lives, dx[offset:], dFilter[(1+tap)*d:][:d], x[offset:], filter[(1+tap)*d:][:d])
		}
	}
}

// findLives convolves again at the pooled positions, to see which of the two folded rows were positive.
func (p *Pooler) findLives(dValues []float32, places []int32, x, filter []float32) []live {
	d, lives, sums := 2*p.Half, p.lives, p.strip
	for slot := range p.K {
		copy(sums[slot*d:][:d], filter)
		for lane := range p.Half {
			i := slot*p.Half + lane
			row, at := int32(lane), places[i]*int32(p.Stride)+int32(lane)
			lives[slot*d+lane] = live{row, at, dValues[i]}
			lives[slot*d+lane+p.Half] = live{row + int32(p.Half), at + int32(p.Half), dValues[i]}
		}
		for tap, offset := range p.Offsets {
			addTap(sums[slot*d:][:d], lives[slot*d:], x[offset:], filter[(1+tap)*d:])
		}
	}
	count := 0
	for i, sum := range sums {
		lives[count] = lives[i]
		count += isPositive(sum)
	}
	return lives[:count]
}

// isPositive compiles without a branch, which here would be mispredicted half of the time.
func isPositive(value float32) int {
	if value > 0 {
		return 1
	}
	return 0
}

func addTap(sums []float32, lives []live, x, weights []float32) {
	lives, weights = lives[:len(sums)], weights[:len(sums)]
	for i := range sums {
		sums[i] += weights[i] * x[lives[i].at]
	}
}

func spread(lives []live, dx, dWeights, x, weights []float32) {
	dx, dWeights = dx[:len(x)], dWeights[:len(weights)]
	for _, l := range lives {
		weight, value := weights[l.row], x[l.at]
		dWeights[l.row] += l.gradient * value
		dx[l.at] += l.gradient * weight
	}
}
