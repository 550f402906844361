package backtest

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/firsthop/firsthop"
)

func TestSettingsGoOnlyToRankersThatHaveThem(t *testing.T) {
	systems, err := Plan{
		Options: firsthop.Options{Params: map[string]float64{"k": 2}},
		Rankers: []string{"busiest", "cnn"}, Vectors: []string{"tfidf", "word2vec"},
		Sweep: []Axis{{"n", []float64{20, 10}}},
	}.systems()
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, system := range systems {
		names = append(names, system.Name())
	}
	want := []string{"busiest", "cnn tfidf n=10", "cnn tfidf n=20", "cnn word2vec n=10", "cnn word2vec n=20"}
	if !slices.Equal(names, want) {
		t.Fatalf("got %q", names)
	}
	if got := systems[4].options; got.Vectors != "word2vec" || !reflect.DeepEqual(got.Params, map[string]float64{"k": 2, "n": 20}) {
		t.Errorf("got %+v", got)
	}
}

func TestMistakesAreFoundWithoutAHistory(t *testing.T) {
	network := []string{"busiest", "cnn"}
	for cause, plan := range map[string]Plan{
		"no ranker":         {Rankers: []string{"busiest", "oracle"}},
		"uses word vectors": {Rankers: []string{"busiest"}, Vectors: []string{"tfidf"}},
		"glove":             {Rankers: network, Vectors: []string{"tfidf", "glove"}},
		"has no parameter":  {Rankers: network, Sweep: []Axis{{"depth", []float64{1}}}},
		"must be from":      {Rankers: network, Sweep: []Axis{{"n", []float64{10, -1}}}},
		"given twice":       {Rankers: network, Sweep: []Axis{{"n", []float64{10}}, {"n", []float64{20}}}},
		"the time split":    {Split: AtRandom, Live: true},
		"blocks must be":    {Blocks: 5},
		"precision must be": {Precision: 80},
	} {
		if err := plan.Check(); !errors.Is(err, firsthop.ErrOption) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}
