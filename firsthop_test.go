package firsthop_test

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/modelfile"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

func TestTrainRefuses(t *testing.T) {
	unresolved := []ticket.Ticket{{Title: "open"}, {Resolver: "ana", Status: ticket.Cancelled}, {Resolver: "ana", Status: ticket.Open}}
	for _, c := range []struct {
		history []ticket.Ticket
		options firsthop.Options
		want    error
	}{
		{nil, firsthop.Options{}, firsthop.ErrNoResolved},
		{unresolved, firsthop.Options{}, firsthop.ErrNoResolved},
		{pastTickets(), firsthop.Options{Ranker: "oracle"}, firsthop.ErrOption},
		{pastTickets(), firsthop.Options{Ranker: "busiest", Vectors: "tfidf"}, firsthop.ErrOption},
	} {
		if _, err := firsthop.Train(t.Context(), c.history, c.options); !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v, want %v", c.options, err, c.want)
		}
	}
}

func TestSaveAndLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "desk.firsthop")
	if _, err := firsthop.Load(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	model := trainedModel()
	if err := model.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := firsthop.Load(path)
	if err != nil || !reflect.DeepEqual(loaded.Experts(), model.Experts()) {
		t.Errorf("got %v, %v", loaded, err)
	}
}

func TestAModelWithAnUnknownRankerIsNewer(t *testing.T) {
	var file bytes.Buffer
	if err := modelfile.Write(&file, "oracle", nil); err != nil {
		t.Fatal(err)
	}
	if _, err := firsthop.Parse(file.Bytes()); !errors.Is(err, firsthop.ErrNewer) {
		t.Errorf("got %v", err)
	}
}

func TestWhatARankerCannotDo(t *testing.T) {
	busiest := train(t, pastTickets(), firsthop.Options{Ranker: "busiest"})
	_, err := busiest.Threshold(0.8)
	if busiest.CanLearn() || !errors.Is(err, errors.ErrUnsupported) || !errors.Is(busiest.Learn(ticket.Ticket{}), errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
	model := trainedModel()
	for _, precision := range []float64{0, 80, math.NaN()} {
		if _, err := model.Threshold(precision); !errors.Is(err, firsthop.ErrOption) {
			t.Errorf("precision %g: got %v", precision, err)
		}
	}
}

func TestLearningTwiceBesideRankingEqualsLearningOnce(t *testing.T) {
	history := sample.History(sample.Options{Tickets: 200, Experts: 5})
	past, later := history[:150], history[150:]
	once, twice := train(t, past, firsthop.Options{}), train(t, past, firsthop.Options{})
	var ranking sync.WaitGroup
	ranking.Go(func() {
		for i := range history {
			twice.Rank(history[i].AsFiled(), firsthop.Request{Top: 3, Explain: true})
		}
	})
	for _, next := range later {
		if err := errors.Join(once.Learn(next), twice.Learn(next), twice.Learn(next)); err != nil {
			t.Fatal(err)
		}
	}
	ranking.Wait()
	expectSameRankings(t, twice, once, history)
}
