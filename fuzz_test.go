package firsthop_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"runtime"
	"testing"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn/bert/berttest"
	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/internal/learn/vectors"
	"github.com/firsthop/firsthop/internal/modelfile"
	"github.com/firsthop/firsthop/internal/modelfile/modeltest"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

// tinyModel is a saved model, taken apart.
type tinyModel struct {
	ranker, vectors string
	state           *modeltest.State
}

// tinyModels has one of each ranker, and for those that bring their own use of vectors, one for each kind.
func tinyModels(t testing.TB, history []ticket.Ticket) (models []tinyModel) {
	for _, kind := range rankers.All {
		spaces := []string{""}
		if kind.Name == "cnn-att" || kind.Name == "deep" {
			spaces = vectors.Names()
		}
		for _, space := range spaces {
			options := firsthop.Options{Ranker: kind.Name, Vectors: space}
			options.Params = map[string]float64{"n": 6, "m": 6, "d": 4, "filters": 2, "k": 2, "hidden": 4, "epochs": 1}
			maps.DeleteFunc(options.Params, func(name string, value float64) bool {
				return firsthop.Check(firsthop.Options{Ranker: kind.Name, Params: map[string]float64{name: value}}) != nil
			})
			if space == "bert" {
				options.Encoder, options.Frozen = berttest.Folder(t), true
			}
			var file bytes.Buffer
			must.Do(t, must.Get(firsthop.Train(t.Context(), history, options)).Write(&file))
			_, state, err := modelfile.Parse(file.Bytes())
			must.Do(t, err)
			models = append(models, tinyModel{kind.Name, space, modeltest.Parse(state)})
		}
	}
	return models
}

// FuzzModels damages the state of a model and gives it a right checksum, as a file from elsewhere may have.
// If it loads, it must do all that a model does.
func FuzzModels(f *testing.F) {
	history := sample.History(sample.Options{Tickets: 60, Experts: 4})
	models := tinyModels(f, history[:50])
	for i := range models {
		f.Add(uint8(i), []byte{})
		f.Add(uint8(i), []byte{0, 9, 3, 1, 0})
	}
	f.Fuzz(func(t *testing.T, which uint8, edits []byte) {
		m := models[int(which)%len(models)]
		state, damage := m.state.Damaged(edits)
		t.Log(m.ranker, m.vectors, damage)
		if err := tryModel(m.ranker, state, history[48:]); err != nil {
			t.Fatal(err)
		}
	})
}

func tryModel(ranker string, state []byte, tickets []ticket.Ticket) error {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var file bytes.Buffer
	if err := modelfile.Write(&file, ranker, state); err != nil {
		return err
	}
	if model, err := firsthop.Parse(file.Bytes()); err == nil {
		if err := useModel(model, tickets); err != nil {
			return err
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 256<<20 {
		return fmt.Errorf("a state of %d bytes took %d", len(state), after.TotalAlloc-before.TotalAlloc)
	}
	return nil
}

func useModel(model *firsthop.Model, tickets []ticket.Ticket) error {
	model.Experts()
	_, _ = model.SafeShare(0.8) // not every ranker has one
	for i, t := range tickets {
		filed := t.AsFiled()
		filed.Route = t.Route[:min(len(t.Route), i%2)]
		for _, c := range model.Rank(filed, firsthop.Request{Explain: true, Top: i % 3}).Experts {
			if !(c.Probability >= 0 && c.Probability <= 1.001) {
				return fmt.Errorf("%s has the probability %g", c.Expert, c.Probability)
			}
		}
		if i == len(tickets)/2 {
			t.Resolver, t.Status = "a newcomer", ticket.Closed
		}
		_ = model.Learn(t) // not every ranker does
	}
	return model.Write(io.Discard)
}
