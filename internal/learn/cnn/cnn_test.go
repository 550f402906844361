package cnn

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/ticket"
)

var topics = map[string][]string{
	"ana": {"vpn", "tunnel", "gateway", "firewall"},
	"bo":  {"printer", "toner", "tray", "duplex"},
	"cy":  {"ORA-00600", "db-01", "tablespace", "rollback"},
	"dai": {"邮箱", "密码", "登录", "账户"},
}

// desk makes a history in which each expert has words of their own among shared ones.
func desk(tickets int) []ticket.Ticket {
	random, names := rand.New(rand.NewPCG(1, 0)), []string{"ana", "bo", "cy", "dai"}
	shared := strings.Fields("problem office morning user error screen message laptop")
	history := make([]ticket.Ticket, tickets)
	for i := range history {
		name := names[i%len(names)]
		pick := func(words []string) string { return words[random.IntN(len(words))] + " " }
		history[i] = ticket.Ticket{
			ID: fmt.Sprint(i), Created: time.Unix(int64(3600*i), 0), Resolver: name, Resolution: "changed " + pick(topics[name]),
			Title: pick(shared) + pick(topics[name]) + pick(shared) + pick(topics[name]),
			Route: []ticket.Hop{{Expert: names[random.IntN(len(names))]}, {Expert: name}},
		}
	}
	return history
}

func small(params map[string]float64) learn.Options {
	params["n"], params["m"], params["d"] = 10, 16, 16
	return learn.Options{Ranker: "cnn-att", Params: params}
}

func fit(t testing.TB, variant Variant, history []ticket.Ticket, options learn.Options) *Ranker {
	t.Helper()
	ranker, err := variant.Fit(t.Context(), history, options)
	if err != nil {
		t.Fatal(err)
	}
	return ranker
}

func TestEachVariantLearnsWhoResolvesWhat(t *testing.T) {
	for _, variant := range []Variant{Attention, Plain, ABCNN, STAR} {
		ranker := fit(t, variant, desk(200), small(map[string]float64{"epochs": 15}))
		for name, words := range topics {
			filed := ticket.Filed{Title: "error with the " + words[0] + " and " + words[1]}
			if best := ranker.Rank(filed, learn.Request{Top: 1}).Experts[0]; best.Expert != name || best.Probability < 0.5 {
				t.Errorf("variant %d: %q goes to %+v, want %s", variant, filed.Title, best, name)
			}
			query := ranker.Read(filed)
			all, some := query.Scores(nil), query.Scores([]int{2, 0})
			if math.Abs(float64(some[0]-all[2]))+math.Abs(float64(some[1]-all[0])) > 1e-4 {
				t.Errorf("variant %d: a short list scores %v, and everyone %v", variant, some, all)
			}
		}
	}
}

func TestReasonsAndBounces(t *testing.T) {
	ranker := fit(t, Attention, desk(200), small(map[string]float64{"epochs": 10}))
	filed := ticket.Filed{Title: "ORA-00600 on db-01"}
	best := ranker.Rank(filed, learn.Request{Top: 1, Explain: true}).Experts[0]
	if !slices.Contains(best.Reasons.Words, "ora-00600") {
		t.Errorf("the words are %q, want the error code among them", best.Reasons.Words)
	}
	if a := best.Reasons.Attention[0]; a.TicketWord != a.ProfileWord || a.Weight < 0.99 {
		t.Errorf("the strongest attention is %+v, want a word's to itself", a)
	}
	filed.Route = []ticket.Hop{{Expert: "cy"}}
	for _, after := range ranker.Rank(filed, learn.Request{}).Experts {
		if after.Expert == "cy" && !(after.Probability > 0 && after.Probability < best.Probability) {
			t.Errorf("after passing it on, cy has %g; want less than %g, and no ban", after.Probability, best.Probability)
		}
	}
	if !ranker.Rank(ticket.Filed{Title: "zebra"}, learn.Request{}).Unfamiliar {
		t.Error("a ticket of unknown words is not marked as unfamiliar")
	}
}

func TestWorkPassesToTheSuccessor(t *testing.T) {
	history := desk(1600)
	for i := range history {
		if history[i].Route = nil; history[i].Resolver == "ana" && i >= 1000 {
			history[i].Resolver = "eve"
		}
	}
	ranker := fit(t, Attention, history, small(map[string]float64{"epochs": 3}))
	if best := ranker.Rank(ticket.Filed{Title: "vpn tunnel"}, learn.Request{Top: 1}).Experts[0]; best.Expert != "eve" {
		t.Errorf("the ticket goes to %+v, who resolved more of them but has left", best)
	}
}

func TestSchedule(t *testing.T) {
	for _, tickets := range []int{1, 500, 15_000, 500_000} {
		c := course{examples: make([]example, tickets), dated: true, share: 1}
		visits, heldOut := c.schedule(rand.New(rand.NewPCG(1, 0)))
		seen := make([]int, tickets)
		for _, i := range visits {
			seen[i]++
		}
		for i, times := range seen {
			if _, held := slices.BinarySearch(heldOut, int32(i)); held != (times == 0) {
				t.Fatalf("of %d tickets, number %d is seen %d times; held out: %v", tickets, i, times, held)
			}
		}
		if len(visits) < 400 || len(visits) > 600_000 || (len(heldOut) > 0) != (tickets == 15_000) {
			t.Errorf("%d tickets get %d visits, and %d are held out", tickets, len(visits), len(heldOut))
		}
	}
	c := course{examples: make([]example, 4000), epochs: 3}
	if visits, heldOut := c.schedule(rand.New(rand.NewPCG(1, 0))); len(visits) != 12_000 || heldOut != nil {
		t.Errorf("three epochs give %d visits and hold out %d", len(visits), len(heldOut))
	}
}

func TestEarlyStopKeepsTheLastGoodWeights(t *testing.T) {
	stopper := earlyStop{best: math.Inf(1)}
	for i, loss := range []float64{2, 1.5, 1.9, 1.51, 1.9, math.NaN()} {
		stop := stopper.enough(loss, func() ([]float32, []float32) { return nil, []float32{float32(i)} })
		if stop != (i == 5) {
			t.Errorf("at check %d, stop is %v", i, stop)
		}
	}
	if stopper.weights[0] != 3 {
		t.Errorf("it kept the weights of check %g, want 3", stopper.weights[0])
	}
}

func TestBadParametersAreRefused(t *testing.T) {
	for want, params := range map[string]map[string]float64{
		"d must be even":     {"d": 7},
		"k must be at most":  {"n": 2, "k": 9},
		"33 million weights": {"d": 512, "filters": 128, "hidden": 1024},
		"not both":           {"epochs": 2, "pairs": 100},
		"whole number":       {"n": 1.5},
	} {
		_, err := Attention.Fit(t.Context(), desk(4), learn.Options{Params: params})
		if !errors.Is(err, learn.ErrOption) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", params, err, want)
		}
	}
}

// FuzzOpen changes the saved state's structure, which a checksum cannot vouch for in a file from elsewhere.
func FuzzOpen(f *testing.F) {
	options := learn.Options{Params: map[string]float64{"n": 3, "m": 3, "d": 2, "filters": 1, "k": 1, "hidden": 1, "epochs": 1}}
	for _, variant := range []Variant{Attention, STAR} {
		data, err := state.Marshal(fit(f, variant, desk(4), options).saved)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		ranker, err := Open(data)
		if err != nil {
			return
		}
		if got := ranker.Rank(ticket.Filed{Title: "vpn printer zebra"}, learn.Request{Explain: true}); len(got.Experts) != len(ranker.Experts()) {
			t.Errorf("%d of %d experts are ranked", len(got.Experts), len(ranker.Experts()))
		}
	})
}
