package web

import (
	"cmp"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// moment is one entry of a ticket's timeline.
type moment struct {
	store.Event
	// place orders it. It is At, or for an undated one that of the moment before.
	place time.Time
}

// Label is the moment's kind, in words that the expert's name can follow.
func (m moment) Label() string {
	labels := map[string]string{"filed": "Filed", "updated": "Updated", "edited": "Edited", "cancelled": "Cancelled", "reopened": "Reopened", "escalated": "Escalated", "cleared": "The alert cleared"}
	if m.Expert != "" {
		labels = map[string]string{
			"filed": "Filed by", "assigned": "Assigned to", "accepted": "Accepted by", "declined": "Declined for", "resolved": "Resolved by",
			"reopened": "Reopened for", "timed out": "Not accepted in time by", "escalated": "Escalated while with", "updated": "Updated while with",
			"cleared": "The alert was closed by", "taken back": "Taken back from",
		}
	}
	return cmp.Or(labels[m.Kind], m.Kind)
}

// timeline joins what the service logged with what only the ticket tells, as for imported history.
func timeline(story *desk.Story) (moments []moment) {
	logged := func(matches func(store.Event) bool) bool { return slices.ContainsFunc(story.History, matches) }
	last := story.Created
	add := func(event store.Event) {
		last = cmp.Or(event.At, last)
		moments = append(moments, moment{event, last})
	}
	if !logged(func(e store.Event) bool { return e.Kind == "filed" }) {
		add(store.Event{Kind: "filed", At: story.Created, Expert: story.Reporter})
	}
	for _, event := range story.History {
		if event.Kind == "filed" {
			event.Expert = story.Reporter
		}
		if event.Kind != "updated" || event.Decision != nil { // else the route and the end say what changed
			add(event)
		}
	}
	last = story.Created
	for _, hop := range story.Route {
		if !logged(func(e store.Event) bool { return madeHop(e, hop) }) {
			if hop.Note == story.Resolution {
				hop.Note = ""
			}
			add(store.Event{Kind: "assigned", At: hop.At, Expert: hop.Expert, Note: hop.Note})
		}
	}
	end := store.Event{Kind: "resolved", At: story.Resolved, Expert: story.Resolver, Note: story.Resolution}
	if story.Status == ticket.Cancelled {
		end = store.Event{Kind: "cancelled", At: story.Resolved}
	} else if story.Resolver == "" {
		end.Kind = "Closed"
	}
	if story.Status != ticket.Open && !logged(func(e store.Event) bool { return e.Kind == end.Kind && e.At.Equal(end.At) }) {
		add(end)
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return a.place.Compare(b.place) })
	return moments
}

func madeHop(e store.Event, hop ticket.Hop) bool {
	if d := e.Decision; d != nil && d.Action == dispatch.Assign && d.Expert == hop.Expert && d.At.Equal(hop.At) {
		return true
	}
	return e.Kind != "filed" && e.Kind != "updated" && e.Expert == hop.Expert && e.At.Equal(hop.At)
}
