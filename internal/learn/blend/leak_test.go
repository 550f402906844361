package blend_test

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/blend"
	"github.com/firsthop/firsthop/internal/learn/busiest"
	"github.com/firsthop/firsthop/ticket"
)

// asOf is the history as it stood when one of its tickets was filed.
func asOf(history []ticket.Ticket, i int) []ticket.Ticket {
	var known []ticket.Ticket
	for _, t := range history[:i] {
		known = append(known, t.AsOf(history[i].Created))
	}
	return known
}

// spy is a signal that fails a test that shows it a ticket's future,
// and scores by what it is given to know.
type spy struct {
	t       *testing.T
	answers map[string]string
	latest  time.Time
	heard   map[string]int // hops by ticket; -1 once resolved
	saved   struct{ Events int }
}

func (s *spy) watch(history []ticket.Ticket) *blend.Ranker {
	r, err := blend.TrainWatched(s.t.Context(), history, s)
	if err != nil {
		s.t.Fatal(err)
	}
	return r
}

func (s *spy) Columns() []blend.Column   { return []blend.Column{{Name: "spy"}} }
func (s *spy) State() any                { return &s.saved }
func (s *spy) Restore(blend.Limits) bool { return s.saved.Events > 0 }

func (s *spy) Learn(e *blend.Event) {
	s.saved.Events++
	if e.At.After(s.latest) {
		s.latest = e.At
	}
	switch e.Kind {
	case ticket.WasAssigned:
		s.heard[e.Ticket.ID]++
	case ticket.WasResolved:
		s.heard[e.Ticket.ID] = -1
	default:
	}
}

func (s *spy) Score(q *blend.Query, columns [][]float32) {
	if hops := s.heard[q.Ticket.ID]; hops < 0 || hops > len(q.Ticket.Route) {
		s.t.Errorf("%s is ranked after %d hops, with %d learned", q.Ticket.ID, len(q.Ticket.Route), hops)
	}
	if len(q.Ticket.Route) == 0 && !q.Ticket.Created.IsZero() && !s.latest.Before(q.Ticket.Created) {
		s.t.Errorf("%s, filed at %v, is ranked after an event at %v", q.Ticket.ID, q.Ticket.Created, s.latest)
	}
	for expert, name := range q.Names() {
		if s.answers[q.Ticket.ID] == name {
			columns[0][expert] = 1
		}
	}
}

func TestTheMixerIsTaughtOnlyWhatWasKnown(t *testing.T) {
	watcher := &spy{t: t, heard: map[string]int{}}
	watcher.watch(madeUp(500))
	if watcher.saved.Events < 1000 {
		t.Errorf("the spy heard %d events", watcher.saved.Events)
	}
}

func TestTheFutureDoesNotChangeARanking(t *testing.T) {
	const at = 250
	history, rewritten := madeUp(300), madeUp(300)
	moment := history[at].Created
	for i := range rewritten {
		future := &rewritten[i]
		if future.IsResolved() && !future.ResolvedAt().Before(moment) {
			future.Resolver, future.Resolution = "time traveller", history[at].Title
		}
		for j, hop := range future.Route {
			if !hop.At.Before(moment) {
				future.Route[j].Expert, future.Route[j].Note = "time traveller", history[at].Title
			}
		}
	}
	rank := func(history []ticket.Ticket) learn.Ranking {
		r := train(t, asOf(history, 200))
		for _, event := range ticket.Timeline(history) {
			if event.Kind == ticket.WasFiled && event.Ticket == at {
				break
			}
			r.Learn(history[event.Ticket].After(event))
		}
		return r.Rank(history[at].AsFiled(), learn.Request{Explain: true})
	}
	if got, want := rank(rewritten), rank(history); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// shuffled gives each ticket another's resolver, and no route.
func shuffled(tickets int) []ticket.Ticket {
	var history []ticket.Ticket
	for _, resolved := range ticket.Resolutions(madeUp(tickets)) {
		resolved.Route = nil
		history = append(history, *resolved)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(history), func(i, j int) {
		history[i].Resolver, history[j].Resolver = history[j].Resolver, history[i].Resolver
	})
	return history
}

func precision(r learn.Ranker, tickets []ticket.Ticket) float64 {
	right := 0
	for _, t := range tickets {
		if r.Rank(t.AsFiled(), learn.Request{Top: 1}).Experts[0].Expert == t.Resolver {
			right++
		}
	}
	return float64(right) / float64(len(tickets))
}

func TestShuffledResolversFallToTheBusiest(t *testing.T) {
	history := shuffled(2500)
	known := asOf(history, 1200)
	floor, err := busiest.Train(t.Context(), known, learn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := train(t, known)
	if got, want := precision(r, history[1200:]), precision(floor, history[1200:]); got > want+0.03 || got < want-0.04 {
		t.Errorf("p@1 is %.3f, and the busiest's %.3f", got, want)
	}
	if threshold := r.Threshold(0.8); threshold <= 1 {
		t.Errorf("it would assign above %g", threshold)
	}
}

func TestTheMixerFindsASignalWithNoPriorWeight(t *testing.T) {
	history, answers := shuffled(900), map[string]string{}
	for _, resolved := range history {
		answers[resolved.ID] = resolved.Resolver
	}
	r := (&spy{t: t, answers: answers, heard: map[string]int{}}).watch(asOf(history, 700))
	if got := precision(r, history[700:]); got < 0.9 {
		t.Errorf("with the answers in hand, p@1 is %.3f", got)
	}
	if _, err := blend.Load(save(t, r)); err == nil {
		t.Error("it loads without the signal")
	}
}
