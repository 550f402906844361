package deep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/bert/berttest"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

func TestTheMixerFindsTheTrueWeights(t *testing.T) {
	random, truth := rand.New(rand.NewPCG(1, 0)), mixer{byNetwork: 0.5, byMeaning: 0}
	trials := make([]trial, 4000)
	for i := range trials {
		for range 5 {
			trials[i].opinions = append(trials[i].opinions, opinion{math.Exp(random.NormFloat64() - 4), [signals]float64{random.NormFloat64(), random.NormFloat64()}})
		}
		probabilities, total := truth.mix(trials[i].opinions), 0.0
		for _, p := range probabilities {
			total += p
		}
		for drawn := total * random.Float64(); drawn > probabilities[trials[i].resolver]; trials[i].resolver++ {
			drawn -= probabilities[trials[i].resolver]
		}
	}
	for signal, weight := range fitMixer(trials) {
		if math.Abs(weight-truth[signal]) > 0.06 {
			t.Errorf("signal %d has the weight %g, want %g", signal, weight, truth[signal])
		}
	}
	for _, few := range []int{0, 3} {
		if got := fitMixer(trials[:few]); got != (mixer{}) {
			t.Errorf("%d tickets give the weights %v, which they cannot prove", few, got)
		}
	}
}

func trained(t *testing.T, options learn.Options) (*ranker, []ticket.Ticket) {
	t.Helper()
	history := ticket.Sorted(sample.History(sample.Options{Tickets: 300, Experts: 8}))
	options.Params = map[string]float64{"epochs": 2, "n": 16, "m": 24, "d": 16}
	first, err := Train(t.Context(), history, options)
	if err != nil {
		t.Fatal(err)
	}
	data, err := first.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(data)
	if err != nil {
		t.Fatal(err)
	}
	return loaded.(*ranker), history
}

func TestTheNetworkReordersAndExplains(t *testing.T) {
	r, history := trained(t, learn.Options{})
	filed := history[len(history)-1].AsFiled()
	r.mixer = mixer{}
	if blended, deep := r.liveRanker.Rank(filed, learn.Request{}), r.Rank(filed, learn.Request{}); !slices.EqualFunc(blended.Experts, deep.Experts,
		func(a, b learn.Candidate) bool {
			return a.Expert == b.Expert && math.Abs(a.Probability-b.Probability) < 1e-6
		}) {
		t.Errorf("without weights deep gives %+v, want the blend's %+v", deep, blended)
	}
	r.mixer = mixer{byNetwork: 0.3}
	blended, deep := r.liveRanker.Rank(filed, learn.Request{}), r.Rank(filed, learn.Request{Explain: true})
	if deep.Experts[0].Probability == blended.Experts[0].Probability || deep.Newcomer != blended.Newcomer {
		t.Errorf("the blend gives %+v and deep %+v; want other probabilities, and the same room for a newcomer", blended, deep)
	}
	if len(deep.Experts[0].Reasons.Attention) == 0 {
		t.Error("the first choice's reasons show no attention")
	}
}

func TestAnUndatedTicketLeavesTheOthersTheirAge(t *testing.T) {
	var m memory
	for i, created := range []time.Time{time.Unix(1, 0), time.Unix(2, 0), {}} {
		m.add(&ticket.Ticket{ID: fmt.Sprint(i), Created: created}, []float32{1})
	}
	if near := m.nearest([]float32{1}, ""); near[0].ID != "2" || !(near[1].vote > near[2].vote) {
		t.Errorf("of three like tickets the newer must have the larger votes: %+v", near)
	}
}

func TestWhatIsLearnedIsFoundByMeaning(t *testing.T) {
	r, _ := trained(t, learn.Options{Vectors: "bert", Encoder: berttest.Folder(t)})
	closed := ticket.Ticket{ID: "new", Title: "the printer drops the vpn", Resolver: "zoe"}
	before := len(r.memory.kept.Tickets)
	r.Learn(closed)
	r.Learn(closed)
	if got := len(r.memory.kept.Tickets); before == 0 || got != before+1 {
		t.Errorf("%d tickets became %d, want one more", before, got)
	}
	meaning := r.network.Read(closed.AsFiled()).Meaning()
	if nearest := r.memory.nearest(meaning, "another")[0]; nearest.ID != "new" || nearest.cosine < 0.999 {
		t.Errorf("the nearest is %+v, want the ticket just learned", nearest)
	}
	if slices.ContainsFunc(r.memory.nearest(meaning, "new"), func(n neighbour) bool { return n.ID == "new" }) {
		t.Error("a ticket is its own neighbour")
	}
	ranking := r.Rank(ticket.Filed{Title: closed.Title}, learn.Request{})
	if !slices.ContainsFunc(ranking.Experts, func(c learn.Candidate) bool { return c.Expert == "zoe" }) {
		t.Error("the new resolver is not listed")
	}
}
