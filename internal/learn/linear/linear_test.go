package linear

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/ticket"
)

var losses = map[string]loss{"svm": squaredHinge, "lr": logistic}

// desk gives each expert three tickets about a server of their own.
func desk(experts int) []ticket.Ticket {
	var history []ticket.Ticket
	for i := range 3 * experts {
		history = append(history, ticket.Ticket{
			Title:    fmt.Sprintf("server host%d %s", i%experts, []string{"hangs", "is slow", "is full"}[i/experts]),
			Resolver: fmt.Sprint("expert", i%experts),
			Fields:   map[string]string{"site": "Lyon", "floor": fmt.Sprint(i % 2)},
		})
	}
	return history
}

func trained(t *testing.T, history []ticket.Ticket, l loss) (learn.Ranker, []byte) {
	t.Helper()
	r, err := train(t.Context(), history, learn.Options{}, l)
	if err != nil {
		t.Fatal(err)
	}
	data, err := r.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return r, data
}

func TestEachExpertOfSeveralBlocksIsFoundAndExplained(t *testing.T) {
	const experts = 2*blockWidth + 5
	for name, l := range losses {
		r, data := trained(t, desk(experts), l)
		loaded, err := load(data, l)
		if err != nil {
			t.Fatal(err)
		}
		for i := range experts {
			host, request := fmt.Sprint("host", i), learn.Request{Top: 2, Explain: true}
			filed := ticket.Filed{Description: "the server " + host + " is down"}
			ranking := r.Rank(filed, request)
			if best := ranking.Experts[0]; best.Expert != fmt.Sprint("expert", i) || best.Reasons.Words[0] != host {
				t.Fatalf("%s sends %s to %s for %q", name, host, best.Expert, best.Reasons.Words)
			}
			if !reflect.DeepEqual(ranking, loaded.Rank(filed, request)) {
				t.Fatalf("%s ranks differently once loaded", name)
			}
		}
	}
}

func TestTheModelDoesNotDependOnTheNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for name, l := range losses {
		runtime.GOMAXPROCS(1)
		_, alone := trained(t, desk(200), l)
		runtime.GOMAXPROCS(3)
		if _, together := trained(t, desk(200), l); !bytes.Equal(alone, together) {
			t.Errorf("%s differs", name)
		}
	}
}

// At the optimum the gradient is zero: a weight is cost times the sum of its tickets' slopes.
func TestTheSolverReachesTheOptimum(t *testing.T) {
	slopes := map[string]func(margin float64) float64{
		"svm": func(margin float64) float64 { return 2 * max(0, 1-margin) },
		"lr":  func(margin float64) float64 { return 1 / (1 + math.Exp(margin)) },
	}
	for name, l := range losses {
		l.epochs, l.negligible = 200, 0
		both := []uint32{0, 1}
		p := problem{
			loss: l, features: 2, experts: []learn.Expert{{Tickets: 2}, {Tickets: 2}}, resolvers: []int{0, 1, 0, 1},
			rows: []row{{both, []float32{1, 0}}, {both, []float32{0, 1}}, {both, []float32{0.6, 0.8}}, {both, []float32{0.8, 0.6}}},
		}
		w, err := p.solve(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		first := []float64{float64(w.Values[w.Starts[0]]), float64(w.Values[w.Starts[1]])}
		gradient := slices.Clone(first)
		for i, r := range p.rows {
			sign, score := float64(1-2*p.resolvers[i]), float64(w.Biases[0])
			for feature, value := range r.values {
				score += float64(value) * first[feature]
			}
			for feature, value := range r.values {
				gradient[feature] -= l.cost * slopes[name](sign*score) * sign * float64(value)
			}
		}
		if math.Hypot(gradient[0], gradient[1]) > 0.01 {
			t.Errorf("%s ends at %v, where the gradient is %v", name, first, gradient)
		}
	}
}

func TestBareHistoriesAndTicketsGiveSoundRankings(t *testing.T) {
	for name, l := range losses {
		for _, history := range [][]ticket.Ticket{{{Resolver: "ana"}}, {{Title: "x", Resolver: "ana"}, {Resolver: "bo"}}} {
			r, _ := trained(t, history, l)
			ranking, total := r.Rank(ticket.Filed{Title: "unheard of"}, learn.Request{Explain: true}), 0.0
			for _, candidate := range ranking.Experts {
				total += candidate.Probability
			}
			if !(math.Abs(total-1) < 1e-6) || !ranking.Unfamiliar {
				t.Errorf("%s gives %+v", name, ranking)
			}
		}
	}
}

func TestLoadRefusesPartsThatDoNotFit(t *testing.T) {
	_, data := trained(t, desk(3), logistic)
	for i, damage := range []func(s *saved){
		func(s *saved) { s.Vocabulary = nil },
		func(s *saved) { s.Vocabulary.Rarity = nil },
		func(s *saved) { s.Experts = s.Experts[:2] },
		func(s *saved) { s.Weights.Experts[0] = 3 },
		func(s *saved) { s.Weights.Starts[1] = 1 << 20 },
		func(s *saved) { s.Weights.Values = s.Weights.Values[1:] },
	} {
		var s saved
		if err := state.Unmarshal(data, &s); err != nil {
			t.Fatal(err)
		}
		damage(&s)
		damaged, _ := state.Marshal(s)
		if _, err := LoadLR(damaged); !errors.Is(err, state.ErrInconsistent) {
			t.Errorf("damage %d gives %v", i, err)
		}
	}
}

func TestTrainingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := TrainSVM(ctx, desk(3), learn.Options{Progress: func(string, int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
