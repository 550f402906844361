package blend

import (
	"math"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/learn/state"
)

const voteScale scale = 0.005

// A ballot weighs a ticket by its similarity, relative to the nearest, to the power 2^squarings.
var ballots = [...]struct {
	squarings int
	halfLife  float32
	prior     float32
}{{3, 2000, 0.5}, {2, 200, 1.3}, {4, 20000, 0}}

// voters are the tickets that are similar to a query, the newest first. There may be thousands,
// so they are kept as lists, and weighed all at once.
type voters struct {
	ages, holders []int32
	similarities  []float32

	left, votes []float32 // room to work
}

// vote fills in the neighbours' columns.
func (v *voters) vote(nearest float32, columns [][]float32) {
	v.left, v.votes = kernel.Grow(v.left, len(v.ages)), kernel.Grow(v.votes, len(v.ages))
	for b, ballot := range ballots {
		f32.Scale(v.votes, v.similarities, 1/nearest)
		for range ballot.squarings {
			f32.Mul(v.votes, v.votes, v.votes)
		}
		sumBy(v.holders, v.faded(v.votes, ballot.halfLife), columns[b])
		const doubt = 0.05
		voteScale.apply(columns[b], f32.Sum(v.votes)+doubt)
	}
	highestBy(v.holders, v.similarities, columns[len(ballots)])
	highestBy(v.holders, v.faded(v.similarities, 500), columns[len(ballots)+1])
	fill(columns[len(ballots)+2], nearest)
}

// faded sets the votes to what is left of each voter's value at its age.
func (v *voters) faded(values []float32, halfLife float32) []float32 {
	const mostHalvings = 60 // keeps clear of denormal numbers
	f32.Int32ToFloat32Scale(v.left, v.ages, 1/halfLife)
	f32.ClampScale(v.left, v.left, 0, mostHalvings, -math.Ln2)
	f32.ExpInPlace(v.left)
	f32.Mul(v.votes, values, v.left)
	return v.votes
}

func sumBy(experts []int32, values, column []float32) {
	for i, value := range values[:len(experts)] {
		column[experts[i]] += value
	}
}

// highestBy takes values above 0, whose bits are in the same order and faster to compare.
func highestBy(experts []int32, values, column []float32) {
	highest := state.Recast[uint32](column)
	for i, value := range state.Recast[uint32](values[:len(experts)]) {
		highest[experts[i]] = max(highest[experts[i]], value)
	}
}
