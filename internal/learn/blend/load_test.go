package blend_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/blend"
)

func TestADamagedModelIsRefusedOrWorks(t *testing.T) {
	history := tinyDesk()
	sound := save(t, train(t, history[:16]))
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 600 {
		damaged := bytes.Clone(sound)
		for range 4 {
			damaged[random.IntN(len(damaged))] = byte(random.Uint32())
		}
		loaded, err := blend.Load(damaged)
		if err != nil {
			refused++
			continue
		}
		r := loaded.(*blend.Ranker)
		r.Learn(history[30])
		question := history[0].AsFiled()
		question.Route = history[0].Route
		r.Rank(question, learn.Request{Explain: true})
		r.Threshold(0.8)
	}
	if refused < 50 {
		t.Errorf("only %d were refused", refused)
	}
}
