package network

import (
	"math"
	"testing"
)

func TestASnapshotScoresAsTheNetworkInTraining(t *testing.T) {
	for name, shape := range smallShapes() {
		net, ticket, profiles := smallCase(shape)
		optimiser := net.NewOptimiser(2)
		for range 5 {
			optimiser.Step(Rates{Weights: 1e-2, Words: 1e-2}, func(_ int, pass *Pass, gradient *Gradient) {
				pass.Backward(gradient, pass.Forward(ticket, profiles, Mode{Training: true}))
			})
		}
		words, weights := net.Snapshot()
		restored, err := Restore(shape, words, weights)
		if err != nil {
			t.Fatal(err)
		}
		got := restored.NewScorer(profiles).Score(ticket, nil)
		for i, want := range net.NewPass().Forward(ticket, profiles, Mode{Training: true}) {
			if !(math.Abs(float64(got[i]-want)) < 1e-5) {
				t.Errorf("%s: profile %d scores %g, want %g", name, i, got[i], want)
			}
		}
	}
}
