package sample_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

func TestAnyDeskIsConsistent(t *testing.T) {
	end := time.Date(2030, time.May, 7, 11, 30, 0, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		options := sample.Options{
			Tickets: rapid.IntRange(1, 60).Draw(t, "tickets"), Experts: rapid.IntRange(1, 1500).Draw(t, "experts"),
			Seed: rapid.Uint64().Draw(t, "seed"), End: end,
		}
		people := map[string]sample.Person{}
		for _, person := range sample.New(options).People() {
			if person.Team == "" || len(person.Skills) == 0 {
				t.Fatalf("%+v has no work", person)
			}
			people[person.Name] = person
		}
		history := sample.History(options)
		if len(history) != options.Tickets || len(people) != options.Experts {
			t.Fatalf("got %d tickets and %d people", len(history), len(people))
		}
		if !reflect.DeepEqual(history, ticket.Sorted(sample.History(options))) {
			t.Fatal("a second history differs, or is not in filing order")
		}
		for _, made := range history {
			if !strings.HasPrefix(made.ID, "SAMPLE-") || !made.Created.Before(end) || !made.Resolved.Before(end) {
				t.Fatalf("unmarked, or from after the end: %+v", made)
			}
			if text := made.Title + made.Description + made.Resolution; strings.ContainsAny(text, "{|}") {
				t.Fatalf("a blank is left in %q", text)
			}
			for _, hop := range made.Route {
				person, known := people[hop.Expert]
				if !known || hop.At.Before(person.Joined) || !person.Left.IsZero() && !hop.At.Before(person.Left) {
					t.Fatalf("%+v went to %+v", hop, person)
				}
			}
		}
	})
}

func TestDefaultDeskHasEverythingThatARealOneHas(t *testing.T) {
	history := sample.History(sample.Options{})
	for name, is := range map[string]func(ticket.Ticket) bool{
		"open":      func(t ticket.Ticket) bool { return t.Status == ticket.Open },
		"cancelled": func(t ticket.Ticket) bool { return t.Status == ticket.Cancelled },
		"alert":     func(t ticket.Ticket) bool { return t.Reporter == "monitoring" },
		"mail":      func(t ticket.Ticket) bool { return strings.Contains(t.Description, "@example.com") },
		"bounced":   func(t ticket.Ticket) bool { return len(t.Route) > 2 && !t.Route[0].NoteAt.IsZero() },
	} {
		if !slices.ContainsFunc(history, is) {
			t.Errorf("no %s ticket", name)
		}
	}
	resolvers := map[string]bool{}
	for _, resolved := range ticket.Resolutions(history) {
		resolvers[resolved.Resolver] = true
	}
	if len(resolvers) != sample.DefaultExperts {
		t.Errorf("%d people resolved tickets, want %d", len(resolvers), sample.DefaultExperts)
	}
	if reflect.DeepEqual(history, sample.History(sample.Options{Seed: 1})) {
		t.Error("the seed changes nothing")
	}
}
