package backtest

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

func desk(tickets int) []ticket.Ticket {
	return sample.History(sample.Options{Tickets: tickets, Experts: 10})
}

func run(t *testing.T, history []ticket.Ticket, plan Plan) *Study {
	t.Helper()
	study, err := Run(t.Context(), history, plan)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

// rewriteFrom changes all that became known at or after a moment.
func rewriteFrom(history []ticket.Ticket, moment time.Time) {
	for i := range history {
		t := &history[i]
		if t.Created.After(moment) {
			t.Title, t.Description, t.Type = "rewritten", "rewritten", "rewritten"
		}
		if t.IsResolved() && !t.ResolvedAt().Before(moment) {
			t.Resolver, t.Resolution = "time traveller", t.Title
		}
		for j := range t.Route {
			hop := &t.Route[j]
			if !hop.At.Before(moment) {
				hop.Expert = "time traveller"
			}
			if hop.Note != "" && !hop.NoteAt.Before(moment) {
				hop.Note = t.Title
			}
		}
	}
}

func TestNothingAfterFilingChangesARanking(t *testing.T) {
	for _, live := range []bool{false, true} {
		original := run(t, desk(400), Plan{Live: live}).Trials[0].Outcomes
		for _, last := range []int{0, len(original) / 2, len(original) - 1} {
			history := desk(400)
			rewriteFrom(history, original[last].Ticket.Created)
			rewritten := run(t, history, Plan{Live: live}).Trials[0].Outcomes
			for i, want := range original[:last+1] {
				if got := rewritten[i]; got.Choice != want.Choice || got.Confidence != want.Confidence || got.Safe != want.Safe {
					t.Fatalf("live %v: ticket %d went from %+v to %+v", live, i, want, got)
				}
			}
		}
	}
}

func TestShuffledResolversLeaveNothingToLearn(t *testing.T) {
	history := desk(1500)
	if a := run(t, history, Plan{Live: true}).Analyse(); a.Verdict.Advice != Assign {
		t.Errorf("before shuffling: %+v", a.Verdict)
	}
	// Shuffling only the texts would leave who is active when, which the blend learns.
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(history), func(i, j int) {
		a, b := &history[i], &history[j]
		a.Resolver, a.Status, a.Route, b.Resolver, b.Status, b.Route = b.Resolver, b.Status, nil, a.Resolver, a.Status, nil
	})
	if a := run(t, history, Plan{Live: true}).Analyse(); a.Gain.Won() || a.Verdict.Advice != Refrain {
		t.Errorf("after shuffling: %+v, %+v", a.Gain, a.Verdict)
	}
}

func TestLiveLearningMeetsANewcomerAtOnce(t *testing.T) {
	history := desk(400)
	for i := 340; i < len(history); i++ {
		history[i] = ticket.Ticket{
			ID: history[i].ID, Created: history[i].Created, Resolved: history[i].Created.Add(time.Second),
			Title: "kubernetes pod evicted", Resolver: "newcomer",
		}
	}
	study := run(t, history, Plan{Live: true, Rankers: []string{"blend", "svm"}})
	live, retrained := study.Trials[0], study.Trials[1]
	if !live.Live || live.Trainings != 1 || retrained.Live || retrained.Trainings != blocks {
		t.Errorf("trained %d and %d times", live.Trainings, retrained.Trainings)
	}
	strangers := slices.DeleteFunc(slices.Clone(live.Outcomes), func(o Outcome) bool { return !o.Newcomer || o.Ticket.Resolver != "newcomer" })
	if last := live.Outcomes[len(live.Outcomes)-1]; len(strangers) != 1 || !last.Right() {
		t.Errorf("new for %d tickets, and at last %+v", len(strangers), last)
	}
}

func TestSplits(t *testing.T) {
	history := desk(300)
	resolved := ticket.Resolutions(history)
	ids := func(plan Plan) (ids []string) {
		plan.Rankers = []string{Baseline}
		for _, o := range run(t, history, plan).Trials[0].Outcomes {
			ids = append(ids, o.Ticket.ID)
		}
		return ids
	}
	size := len(resolved) / 5 / 4
	all := ids(Plan{})
	if len(all) != 4*size || all[0] != resolved[len(resolved)-4*size].ID {
		t.Errorf("by time: %v", all)
	}
	if got := ids(Plan{Blocks: 1}); !slices.Equal(got, all[3*size:]) {
		t.Errorf("one block: %v", got)
	}
	if got := ids(Plan{Newest: 100}); !slices.Equal(got, all[len(all)-20:]) {
		t.Errorf("newest: %v", got)
	}
	random := ids(Plan{Split: AtRandom})
	if len(random) != len(resolved)/10 || slices.Equal(random, ids(Plan{Split: AtRandom, Options: firsthop.Options{Seed: 1}})) {
		t.Errorf("at random: %v", random)
	}
	known := randomTenth(history, resolvedPlaces(history), 0).known()
	if len(known)+len(random) != len(history) || slices.ContainsFunc(known, func(t ticket.Ticket) bool { return slices.Contains(random, t.ID) }) {
		t.Error("the random split does not train on exactly the other tickets")
	}
}

func TestHistoriesThatCannotBeTested(t *testing.T) {
	closedInBulk := desk(100)
	for i := range closedInBulk {
		closedInBulk[i].Resolved = time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	for cause, history := range map[string][]ticket.Ticket{"too few": desk(19), "nothing had been resolved": closedInBulk} {
		if _, err := Run(t.Context(), history, Plan{}); !errors.Is(err, ErrUntestable) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, desk(100), Plan{Rankers: []string{Baseline}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestABounceShowsOnlyNotesWrittenByThen(t *testing.T) {
	hour := func(h int) time.Time { return time.Date(2026, 1, 1, h, 0, 0, 0, time.UTC) }
	for name, c := range map[string]struct {
		noteAt time.Time
		known  bool
	}{"undated": {}, "at the handover": {hour(2), true}, "later": {hour(3), false}} {
		first := ticket.Hop{Expert: "ana", At: hour(1), Note: "for bo", NoteAt: c.noteAt}
		got := firstBounce(&ticket.Ticket{Route: []ticket.Hop{first, {Expert: "bo", At: hour(2), Note: "fixed"}}})
		if !c.known {
			first.Note, first.NoteAt = "", time.Time{}
		}
		if !reflect.DeepEqual(got, []ticket.Hop{first}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := firstBounce(&ticket.Ticket{Route: []ticket.Hop{{Expert: "ana"}, {Expert: "ana"}}}); got != nil {
		t.Errorf("one expert twice: got %+v", got)
	}
}
