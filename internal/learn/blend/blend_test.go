package blend_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/blend"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

func train(t *testing.T, history []ticket.Ticket) *blend.Ranker {
	t.Helper()
	r, err := blend.Train(t.Context(), ticket.Sorted(history), learn.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r.(*blend.Ranker)
}

func save(t *testing.T, r *blend.Ranker) []byte {
	t.Helper()
	data, err := r.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func reload(t *testing.T, r *blend.Ranker) *blend.Ranker {
	t.Helper()
	loaded, err := blend.Load(save(t, r))
	if err != nil {
		t.Fatal(err)
	}
	return loaded.(*blend.Ranker)
}

func madeUp(tickets int) []ticket.Ticket {
	return sample.History(sample.Options{Tickets: tickets, Experts: 10})
}

// tinyDesk has three experts with a subject each. What ana cannot fix, she passes to dee.
func tinyDesk() []ticket.Ticket {
	var history []ticket.Ticket
	for i := range 120 {
		subject := [][3]string{
			{"ana", "VPN tunnel drops", "renewed the gateway certificate"},
			{"bo", "Printer jams on tray two", "cleaned the roller"},
			{"Cy Young", "Job_593 failed on db-01", "freed the tablespace"},
		}[i%3]
		at := time.Date(2026, 1, 1, i, 0, 0, 0, time.UTC)
		t := ticket.Ticket{
			ID: fmt.Sprint("T", i), Created: at, Resolved: at.Add(30 * time.Minute), Title: subject[1], Reporter: fmt.Sprint("customer", i%7),
			Route: []ticket.Hop{{Expert: subject[0], At: at.Add(time.Minute)}}, Resolver: subject[0], Resolution: subject[2],
		}
		if i%15 == 0 {
			t.Route, t.Resolver = append(t.Route, ticket.Hop{Expert: "dee", At: at.Add(9 * time.Minute)}), "dee"
		}
		history = append(history, t)
	}
	return history
}

func first(r *blend.Ranker, t ticket.Filed) learn.Candidate {
	return r.Rank(t, learn.Request{Top: 1, Explain: true}).Experts[0]
}

func probability(r *blend.Ranker, t ticket.Filed, expert string) float64 {
	for _, candidate := range r.Rank(t, learn.Request{}).Experts {
		if candidate.Expert == expert {
			return candidate.Probability
		}
	}
	return 0
}

func TestAResolutionCountsAtOnce(t *testing.T) {
	plain := slices.DeleteFunc(tinyDesk(), func(t ticket.Ticket) bool { return t.Resolver == "dee" })
	for name, history := range map[string][]ticket.Ticket{"one ticket": plain[:1], "tiny": plain, "made up": madeUp(600)} {
		r := train(t, history)
		for i := range 2 {
			r.Learn(ticket.Ticket{Title: fmt.Sprint("Kubernetes pod evicted ", i), Resolver: "eve"})
		}
		if got := first(r, ticket.Filed{Title: "Kubernetes pod evicted"}); got.Expert != "eve" {
			t.Errorf("%s: the first choice is %+v", name, got)
		}
		experts := r.Experts()
		eve := experts[slices.IndexFunc(experts, func(e learn.Expert) bool { return e.Name == "eve" })]
		if eve.Tickets != 2 || !slices.Contains(eve.Words, "kubernetes") {
			t.Errorf("%s: got %+v", name, eve)
		}
	}
}

func TestAnAssigneeIsACandidateAndACustomerIsNot(t *testing.T) {
	r := train(t, tinyDesk())
	r.Learn(ticket.Ticket{ID: "open", Title: "Badge reader is dead", Route: []ticket.Hop{{Expert: "fay"}}})
	question := ticket.Filed{Title: "Badge reader is dead", Reporter: "customer1"}
	if fay, customer := probability(r, question, "fay"), probability(r, question, "customer1"); fay == 0 || customer != 0 {
		t.Errorf("fay has %g, and the customer %g", fay, customer)
	}
}

func TestReportersAreCandidatesWhereTheyFixTheirOwn(t *testing.T) {
	history := tinyDesk()
	for i := 1; i < len(history); i += 2 {
		author := fmt.Sprint("author", i)
		history[i].Title, history[i].Reporter, history[i].Resolver, history[i].Route = "Refactor the parser", author, author, nil
	}
	if got := first(train(t, history), ticket.Filed{Title: "Refactor the parser", Reporter: "zed"}); got.Expert != "zed" {
		t.Errorf("got %+v", got)
	}
}

func TestNothingInTheHistoryIsNew(t *testing.T) {
	history := append(madeUp(200),
		ticket.Ticket{Title: "no id", Resolver: "a"}, ticket.Ticket{Title: "no id", Resolver: "b"},
		ticket.Ticket{ID: "twin", Title: "one", Resolver: "a"}, ticket.Ticket{ID: "twin", Title: "two", Resolver: "b"},
		ticket.Ticket{ID: "undated hop", Created: time.Unix(1e9, 0), Route: []ticket.Hop{{Expert: "c", Note: "looking"}}})
	r := reload(t, train(t, history))
	before := save(t, r)
	history = ticket.Sorted(history)
	for _, event := range ticket.Timeline(history) {
		r.Learn(history[event.Ticket].After(event))
		r.Learn(history[event.Ticket])
	}
	if !bytes.Equal(before, save(t, r)) {
		t.Error("the model changed")
	}
	for _, expert := range r.Experts() {
		if (expert.Name == "a" || expert.Name == "b") && expert.Tickets != 2 {
			t.Errorf("got %+v", expert)
		}
	}
}

func TestALoadedModelLearnsAsTheSavedOneDoes(t *testing.T) {
	history := madeUp(400)
	kept := train(t, history[:300])
	loaded := reload(t, kept)
	var beside sync.WaitGroup
	beside.Go(func() { save(t, loaded) })
	beside.Go(func() {
		for i := range 50 {
			first(loaded, history[i].AsFiled())
			loaded.Experts()
		}
	})
	for _, later := range history[300:] {
		kept.Learn(later)
		loaded.Learn(later)
	}
	beside.Wait()
	if !bytes.Equal(save(t, kept), save(t, loaded)) {
		t.Error("the files differ")
	}
	request := learn.Request{Explain: true}
	if a, b := kept.Rank(history[0].AsFiled(), request), loaded.Rank(history[0].AsFiled(), request); !reflect.DeepEqual(a, b) {
		t.Errorf("got %+v and %+v", a, b)
	}
}

func TestEarlierRankingsLeaveNoTrace(t *testing.T) {
	history, request := madeUp(340), learn.Request{Explain: true}
	used := train(t, history[:300])
	for i, later := range history[300:] {
		used.Rank(history[i].AsFiled(), learn.Request{})
		if got, want := used.Rank(later.AsFiled(), request), reload(t, used).Rank(later.AsFiled(), request); !reflect.DeepEqual(got, want) {
			t.Fatalf("a model in use gives %+v, and a fresh copy %+v", got, want)
		}
		used.Learn(later)
	}
}

func TestAfterABounce(t *testing.T) {
	r, question := train(t, tinyDesk()), ticket.Filed{Title: "VPN tunnel drops"}
	fresh := probability(r, question, "ana")
	question.Route = []ticket.Hop{{Expert: "ana"}}
	if got, tried := first(r, question), probability(r, question, "ana"); got.Expert != "dee" || tried <= 0 || tried > fresh/2 {
		t.Errorf("%s is first, and ana went from %g to %g", got.Expert, fresh, tried)
	}
	silent := probability(r, question, "Cy Young")
	for _, note := range []string{"please ask cy young", "the tablespace is full"} {
		question.Route[0].Note = note
		if noted := probability(r, question, "Cy Young"); noted < 2*silent {
			t.Errorf("%q took Cy from %g to %g", note, silent, noted)
		}
	}
}

func TestFieldsAreEvidence(t *testing.T) {
	history := tinyDesk()
	for i := range history {
		history[i].Title, history[i].Fields = "help", map[string]string{"site": history[i].Resolver + "ville"}
	}
	if got := first(train(t, history), ticket.Filed{Title: "help", Fields: map[string]string{"Site": "Boville"}}); got.Expert != "bo" || got.Probability < 0.6 {
		t.Errorf("got %+v", got)
	}
}

func TestReasons(t *testing.T) {
	got := first(train(t, tinyDesk()), ticket.Filed{Title: "Hello, Job_593 failed again", Description: "Regards"})
	reasons := got.Reasons
	if got.Expert != "Cy Young" || !slices.Contains(reasons.Words, "Job_593") || slices.Contains(reasons.Words, "again") {
		t.Errorf("%s for the words %q", got.Expert, reasons.Words)
	}
	if len(reasons.Similar) == 0 || reasons.Similar[0].ID != "T119" || reasons.Similar[0].Resolution != "freed the tablespace" {
		t.Errorf("similar: %+v", reasons.Similar)
	}
	if len(reasons.Signals) == 0 || reasons.Signals[0].Weight < 0.5 || !strings.Contains(reasons.Signals[0].Text, "%") {
		t.Errorf("signals: %+v", reasons.Signals)
	}
}

func TestStrangeTextIsNeverSafe(t *testing.T) {
	history := madeUp(1000)
	r, known := train(t, history), history[900].AsFiled()
	if known.ID = ""; r.Rank(known, learn.Request{}).Unfamiliar {
		t.Errorf("%+v is unfamiliar", known)
	}
	for _, title := range []string{"", "zxqv wrrbl", "Whisk four eggs with sugar, fold in flour and bake slowly", "今天天气很好"} {
		strange := ticket.Filed{Title: title, Type: known.Type, Reporter: known.Reporter, Created: known.Created}
		if r.Rank(strange, learn.Request{}).Safe(0) {
			t.Errorf("%q is safe", title)
		}
	}
}

func TestConfidenceAndThresholdHoldOnLaterTickets(t *testing.T) {
	history := madeUp(2600)
	r := train(t, asOf(history, 2000))
	threshold := r.Threshold(0.9)
	var count, expected, right, safe, safeRight float64
	for _, later := range ticket.Resolutions(history[2000:]) {
		ranking := r.Rank(later.AsFiled(), learn.Request{Top: 1})
		hit := 0.0
		if ranking.Experts[0].Expert == later.Resolver {
			hit = 1
		}
		count, expected, right = count+1, expected+ranking.Experts[0].Probability, right+hit
		if ranking.Safe(threshold) {
			safe, safeRight = safe+1, safeRight+hit
		}
	}
	if math.Abs(expected-right) > 0.07*count {
		t.Errorf("expected %.0f right of %.0f, and got %.0f", expected, count, right)
	}
	if safe < 0.1*count || safeRight/safe < 0.9-2*math.Sqrt(0.09/safe) {
		t.Errorf("assigned %.0f of %.0f, and %.0f rightly", safe, count, safeRight)
	}
	if threshold := train(t, history[:5]).Threshold(0.8); threshold <= 1 {
		t.Errorf("five tickets gave the threshold %g", threshold)
	}
}

func TestAModelLeftForYearsRanksAsOneLeftForMonths(t *testing.T) {
	history := madeUp(400)
	r, question := train(t, history), history[399].AsFiled()
	question.ID, question.Created = "", question.Created.AddDate(0, 0, 7*26)
	want := first(r, question)
	question.Created = question.Created.AddDate(0, 0, 7*520)
	if got := first(r, question); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestThousandsOfExpertsAreAllListed(t *testing.T) {
	var history []ticket.Ticket
	for i := range 1500 {
		history = append(history, ticket.Ticket{ID: fmt.Sprint(i), Title: fmt.Sprintf("host%d is down", i), Resolver: fmt.Sprint("owner", i)})
	}
	ranking := train(t, history).Rank(ticket.Filed{Title: "host77 is down"}, learn.Request{})
	total := ranking.Newcomer
	for _, candidate := range ranking.Experts {
		total += candidate.Probability
	}
	if len(ranking.Experts) != 1500 || math.Abs(total-1) > 1e-3 || ranking.Newcomer < 0.9 {
		t.Errorf("%d experts and a newcomer's %g add up to %g", len(ranking.Experts), ranking.Newcomer, total)
	}
}
