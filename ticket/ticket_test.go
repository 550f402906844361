package ticket_test

import (
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/firsthop/firsthop/ticket"
)

func hour(h int) time.Time { return time.Date(2026, 3, 1, h, 0, 0, 0, time.UTC) }

// moments are few, so that they often tie, and one in eight is missing.
var moments = rapid.Map(rapid.IntRange(0, 7), func(h int) time.Time {
	if h == 7 {
		return time.Time{}
	}
	return hour(h)
})

// anyTicket is as untidy as exports are: dates are missing, tied and out of order.
var anyTicket = rapid.Custom(func(t *rapid.T) ticket.Ticket {
	made := ticket.Ticket{
		Title: "text", Created: moments.Draw(t, "created"), Resolved: moments.Draw(t, "resolved"), Resolution: "fix",
		Resolver: rapid.SampledFrom([]string{"ana", "ana", ""}).Draw(t, "resolver"),
		Status:   rapid.SampledFrom([]ticket.Status{"", ticket.Closed, ticket.Open, ticket.Cancelled}).Draw(t, "status"),
	}
	for i := range rapid.IntRange(0, 3).Draw(t, "hops") {
		made.Route = append(made.Route, ticket.Hop{
			Expert: strconv.Itoa(i), At: moments.Draw(t, "at"), Note: "note", NoteAt: moments.Draw(t, "note at"),
		})
	}
	return made
})

var anyHistory = rapid.Map(rapid.SliceOfN(anyTicket, 0, 8), func(history []ticket.Ticket) []ticket.Ticket {
	for i := range history {
		history[i].ID = strconv.Itoa(i)
	}
	return history
})

func TestAsOfShowsOnlyThePast(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, moment := anyTicket.Draw(t, "ticket"), hour(rapid.IntRange(0, 8).Draw(t, "moment"))
		seen := whole.AsOf(moment)
		if !reflect.DeepEqual(seen.AsFiled(), whole.AsFiled()) || seen.AsFiled().Route != nil {
			t.Fatalf("filed as %+v", seen.AsFiled())
		}
		if again := seen.AsOf(moment); !reflect.DeepEqual(again, seen) {
			t.Fatalf("%+v became %+v", seen, again)
		}
		if !reflect.DeepEqual(whole.AsOf(time.Time{}), whole) {
			t.Fatal("the zero moment hid something")
		}
		if whole.IsResolved() && whole.ResolvedAt().Before(moment) {
			if !reflect.DeepEqual(seen, whole) {
				t.Fatalf("a resolved ticket became %+v", seen)
			}
			return
		}
		if seen.IsResolved() || seen.Resolver != "" || seen.Resolution != "" || !seen.Resolved.Before(moment) {
			t.Fatalf("the end shows in %+v", seen)
		}
		earlier := func(at time.Time) bool { return !at.IsZero() && at.Before(moment) }
		for _, hop := range whole.Route {
			i := slices.IndexFunc(seen.Route, func(h ticket.Hop) bool { return h.Expert == hop.Expert })
			if (i >= 0) != earlier(hop.At) || i >= 0 && (seen.Route[i].Note != "") != earlier(hop.NoteAt) {
				t.Fatalf("%+v shows as %+v", hop, seen.Route)
			}
		}
	})
}

func TestSorted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		history := anyHistory.Draw(t, "history")
		given := slices.Clone(history)
		sorted := ticket.Sorted(history)
		if !reflect.DeepEqual(given, history) || !reflect.DeepEqual(ticket.Sorted(sorted), sorted) {
			t.Fatal("it changed its argument, or sorting again changed the order")
		}
		undated := func(t ticket.Ticket) bool { return t.Created.IsZero() }
		dated := slices.DeleteFunc(slices.Clone(history), undated)
		slices.SortStableFunc(dated, func(a, b ticket.Ticket) int { return a.Created.Compare(b.Created) })
		shuffled := ticket.Sorted(rapid.Permutation(history).Draw(t, "another order"))
		want := append(slices.Clone(shuffled[:len(history)-len(dated)]), dated...)
		if !reflect.DeepEqual(sorted, want) {
			t.Fatalf("got %+v, want %+v", sorted, want)
		}
	})
}

func TestTimelineIsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		history := ticket.Sorted(anyHistory.Draw(t, "history"))
		var filed, resolved int
		var last ticket.Event
		for _, event := range ticket.Timeline(history) {
			undated := history[event.Ticket].Created.IsZero()
			switch event.Kind {
			case ticket.WasFiled:
				if int(event.Ticket) != filed || !undated && last.At.Equal(event.At) && last.Kind != ticket.WasFiled {
					t.Fatalf("%+v follows %+v", event, last)
				}
				filed++
			case ticket.WasResolved:
				resolved++
			}
			if int(event.Ticket) >= filed || undated && int(event.Ticket) != filed-1 || event.At.Before(last.At) && !undated {
				t.Fatalf("%+v follows %+v", event, last)
			}
			if !undated {
				last = event
			}
		}
		if filed != len(history) || resolved != len(ticket.Resolutions(history)) {
			t.Fatalf("%d filed and %d resolved", filed, resolved)
		}
	})
}

func TestAfterShowsExactlyTheEventsSoFar(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := anyTicket.Filter(func(t ticket.Ticket) bool { return !t.Created.IsZero() }).Draw(t, "ticket")
		var route []ticket.Hop
		events := ticket.Timeline([]ticket.Ticket{whole})
		for i, event := range events {
			seen := whole.After(event)
			switch event.Kind {
			case ticket.WasResolved:
				if i != len(events)-1 || !reflect.DeepEqual(seen, whole) || event.At.Before(whole.ResolvedAt()) {
					t.Fatalf("resolved by event %d of %+v", i, events)
				}
				return
			case ticket.WasAssigned:
				route = append(route, ticket.Hop{Expert: whole.Route[event.Hop].Expert, At: whole.Route[event.Hop].At})
			case ticket.WasNoted:
				if route[event.Hop] = whole.Route[event.Hop]; route[event.Hop].NoteAt.After(event.At) {
					t.Fatalf("%+v was noted too early", event)
				}
			}
			if seen.IsResolved() || seen.Resolution != "" || !reflect.DeepEqual(seen.Route, route) {
				t.Fatalf("after %+v: %+v, want the route %+v", event, seen, route)
			}
		}
	})
}
