package profile_test

import (
	"math"
	"testing"

	"github.com/firsthop/firsthop/internal/learn/profile"
)

func TestBuildScoresWordsByTicketsAndRarity(t *testing.T) {
	const common, vpn, disk = 0, 1, 2
	got := profile.Build([]profile.Ticket{
		{Expert: 0, Words: []int32{common, vpn, vpn}},
		{Expert: 0, Words: []int32{common, vpn, disk}},
		{Expert: 1, Words: []int32{common, disk}, Weight: 0.5},
		{Expert: 1, Words: []int32{disk}, Weight: 0.25},
	}, 3, 3, 2)
	want := [][]profile.Word{
		{{vpn, float32(2 * math.Log(4))}, {common, float32(2 * math.Log(2))}},
		{{disk, float32(0.75 * math.Log(2))}, {common, float32(0.5 * math.Log(2))}},
		{},
	}
	for expert := range want {
		if len(got[expert]) != len(want[expert]) {
			t.Fatalf("expert %d has %v, want %v", expert, got[expert], want[expert])
		}
		for i, word := range want[expert] {
			if have := got[expert][i]; have.ID != word.ID || math.Abs(float64(have.Score-word.Score)) > 1e-6 {
				t.Errorf("expert %d has %v, want %v", expert, got[expert], want[expert])
			}
		}
	}
}
