package bert

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"
)

func TestEachGradientMatchesTheSlopeOfTheLoss(t *testing.T) {
	e, random := tiny(t), rand.New(rand.NewPCG(1, 0))
	var lessons []lesson
	for class, text := range []string{"vpn down", "", "a printer"} {
		lessons = append(lessons, lesson{Example{text, class}, e.embed(e.pieces(text))})
	}
	c := newClassifier(e.Shape, e.Layers[0], len(lessons))
	start := c.layout.Random(random)
	copy(start, e.Layers[0])
	at := func(direction []float32, step float32) (float64, []float32) {
		copy(c.weights, start)
		f32.AddScaled(c.weights, step, direction)
		c.use()
		s := shard{gradient: make([]float32, len(start)), training: true}
		return c.learn(&s, lessons), s.gradient
	}
	_, gradient := at(start, 0)
	for i, param := range c.layout.Params() {
		for range 3 {
			direction := make([]float32, len(start))
			for j := range param.In(direction).Data {
				direction[param.Offset+j] = float32(random.NormFloat64())
			}
			const step = 3e-3
			above, _ := at(direction, step)
			below, _ := at(direction, -step)
			want, got := (above-below)/(2*step), float64(f32.DotProduct(gradient, direction))
			if !(math.Abs(got-want) < 0.003+0.005*math.Abs(want)) || got == 0 {
				t.Errorf("parameter %d has the slope %g, and its gradient says %g", i, want, got)
			}
		}
	}
}

func TestTuningPartsTheClassesAlikeOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var examples []Example
	for i := range 3000 {
		examples = append(examples, Example{fmt.Sprint([]string{"a ", "b "}[i%2], i), 7 * (i % 2)})
	}
	tuned := func(cores int) *Encoder {
		runtime.GOMAXPROCS(cores)
		e := tiny(t)
		if err := e.Tune(t.Context(), examples, 0, nil); err != nil {
			t.Fatal(err)
		}
		return e
	}
	likeness := func(e *Encoder) float32 {
		return f32.DotProduct(e.Encode("a 54321").Sentence(), e.Encode("b 54321").Sentence())
	}
	e := tuned(1)
	if before, after := likeness(tiny(t)), likeness(e); 1-after < 2*(1-before) {
		t.Errorf("texts of two classes were %g alike, and are %g now", before, after)
	}
	if !slices.Equal(e.Layers[1], tuned(3).Layers[1]) {
		t.Error("the weights depend on the number of cores")
	}
	if resumed, afresh := e.Encode("a 0"), e.Encode("a 0"); !slices.Equal(resumed.States.Data, afresh.States.Data) {
		t.Error("the states kept from tuning give another encoding")
	}
}
