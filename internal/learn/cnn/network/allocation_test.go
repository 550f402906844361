// The race detector empties pools at random, which allocates.

//go:build !race

package network

import "testing"

func TestAPassDoesNotAllocate(t *testing.T) {
	for name, shape := range smallShapes() {
		net, ticket, profiles := smallCase(shape)
		pass, gradient := net.NewPass(), net.NewGradient()
		if count := testing.AllocsPerRun(20, func() { pass.Backward(gradient, pass.Forward(ticket, profiles, Mode{Training: true})) }); count > 0 {
			t.Errorf("%s: %g allocations a pass", name, count)
		}
	}
}
