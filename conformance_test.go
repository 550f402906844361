package firsthop_test

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/internal/modelfile"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

// TestEveryRanker holds each ranker in the table to what callers rely on.
func TestEveryRanker(t *testing.T) {
	history := sample.History(sample.Options{Tickets: 150, Experts: 6})
	for _, kind := range rankers.All {
		options := firsthop.Options{Ranker: kind.Name, Params: map[string]float64{"epochs": 2}} // for speed
		if firsthop.Check(options) != nil {
			options.Params = nil
		}
		t.Run(kind.Name, func(t *testing.T) {
			model := train(t, history, options)
			t.Run("answers soundly", func(t *testing.T) { expectSoundAnswers(t, model, history[0]) })
			t.Run("survives its file", func(t *testing.T) { testFile(t, model, history) })
			t.Run("repeats on any cores", func(t *testing.T) { testRepeats(t, model, history, options) })
			t.Run("takes poor histories", func(t *testing.T) { testPoorHistories(t, options) })
			t.Run("stops", func(t *testing.T) { testStops(t, history, options) })
			t.Run("checks options first", func(t *testing.T) {
				if err := firsthop.Check(firsthop.Options{Ranker: kind.Name, Params: map[string]float64{"nonsense": 1}}); err == nil {
					t.Error("Check passed an unknown parameter")
				}
				if err := firsthop.Check(firsthop.Options{Ranker: kind.Name, Vectors: "nonsense"}); err == nil {
					t.Error("Check passed unknown vectors")
				}
			})
		})
	}
}

func train(t *testing.T, history []ticket.Ticket, options firsthop.Options) *firsthop.Model {
	t.Helper()
	model, err := firsthop.Train(t.Context(), history, options)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func fileOf(t *testing.T, model *firsthop.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := model.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func expectSoundAnswers(t *testing.T, model *firsthop.Model, known ticket.Ticket) {
	t.Helper()
	for name, question := range map[string]ticket.Filed{
		"known":   known.AsFiled(),
		"empty":   {},
		"unknown": {Title: "zxqv wrrbl", Type: "qq", Reporter: "nobody", Fields: map[string]string{"new": "field"}},
		"garbled": {Title: "\xff\x00\u202e 打印机 <b", Description: strings.Repeat("very long text ", 5000)},
		"bounced": {Title: known.Title, Route: []ticket.Hop{{Expert: known.Resolver, Note: "not mine"}, {Expert: "stranger"}, {}}},
	} {
		ranking := model.Rank(question, firsthop.Request{Explain: true})
		listed, total, previous := map[string]bool{}, ranking.Newcomer, 1.0
		for _, candidate := range ranking.Experts {
			if p := candidate.Probability; !(p >= 0 && p <= previous) || listed[candidate.Expert] {
				t.Fatalf("%s: %+v in %+v", name, candidate, ranking)
			}
			listed[candidate.Expert], total, previous = true, total+candidate.Probability, candidate.Probability
		}
		if !(total > 0.999 && total < 1.001) {
			t.Errorf("%s: the probabilities add up to %g", name, total)
		}
		for _, expert := range model.Experts() {
			if !listed[expert.Name] {
				t.Errorf("%s: %s is not listed", name, expert.Name)
			}
		}
		best := ranking.Experts[0]
		best.Reasons = nil
		if short := model.Rank(question, firsthop.Request{Top: 1}).Experts; len(short) != 1 || short[0] != best {
			t.Errorf("%s: the top one is %+v, but the full list starts with %+v", name, short, best)
		}
	}
}

func expectSameRankings(t *testing.T, got, want *firsthop.Model, history []ticket.Ticket) {
	t.Helper()
	for i := 0; i < len(history); i += 10 {
		request := firsthop.Request{Explain: true}
		if a, b := got.Rank(history[i].AsFiled(), request), want.Rank(history[i].AsFiled(), request); !reflect.DeepEqual(a, b) {
			t.Fatalf("%s: got %+v, want %+v", history[i].ID, a, b)
		}
	}
}

func testFile(t *testing.T, model *firsthop.Model, history []ticket.Ticket) {
	file := fileOf(t, model)
	loaded, err := firsthop.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	expectSameRankings(t, loaded, model, history)
	if !bytes.Equal(fileOf(t, loaded), file) {
		t.Error("the loaded model writes other bytes")
	}
	const emptyMap = "\xa0"
	for _, state := range []string{"", emptyMap, "nonsense"} {
		var framed bytes.Buffer
		if err := modelfile.Write(&framed, model.Ranker(), []byte(state)); err != nil {
			t.Fatal(err)
		}
		if _, err := firsthop.Parse(framed.Bytes()); !errors.Is(err, firsthop.ErrDamaged) {
			t.Errorf("the state %q gave %v", state, err)
		}
	}
}

func testRepeats(t *testing.T, model *firsthop.Model, history []ticket.Ticket, options firsthop.Options) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		if !bytes.Equal(fileOf(t, train(t, history, options)), fileOf(t, model)) {
			t.Errorf("%d cores gave another model", cores)
		}
	}
}

func testPoorHistories(t *testing.T, options firsthop.Options) {
	for name, history := range map[string][]ticket.Ticket{
		"one ticket": {{Title: "VPN drops", Resolver: "ana"}},
		"one expert": sample.History(sample.Options{Tickets: 30, Experts: 1}),
		"no text":    {{Resolver: "ana"}, {Resolver: "bo"}, {Resolver: "ana"}},
	} {
		t.Run(name, func(t *testing.T) { expectSoundAnswers(t, train(t, history, options), history[0]) })
	}
}

// testStops cancels at the first sign of progress. A ranker that shows none is too quick to need stopping.
func testStops(t *testing.T, history []ticket.Ticket, options firsthop.Options) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(string, int, int) { cancel() }
	if _, err := firsthop.Train(ctx, history, options); !errors.Is(err, ctx.Err()) {
		t.Errorf("got %v, want %v", err, ctx.Err())
	}
}
