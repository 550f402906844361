package dispatch

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// Export is what a file of tickets tells of its own age.
type Export struct {
	// taken is the time of its last resolution: it was made then or later.
	taken time.Time
}

// NewExport dates a history. A date that is still to come is a slip, and tells nothing.
func NewExport(history []ticket.Ticket, now time.Time) *Export {
	e := &Export{}
	for i := range history {
		if at := history[i].ResolvedAt(); history[i].IsResolved() && at.After(e.taken) && !at.After(now) {
			e.taken = at
		}
	}
	return e
}

// isOlder reports whether a ticket's state in the export comes before the known one, and dates it.
// Reopening takes a ticket's last event away, so that only the export's age can tell.
func (e *Export) isOlder(before Seen, seen *Seen) bool {
	seen.Taken = e.taken
	reopens := before.End != 0 && seen.End == 0
	switch {
	case seen.Updated.After(before.Updated) || seen.Updated.Equal(before.Updated) && !reopens:
		return false
	case e.taken.After(before.Updated) && e.taken.After(before.Taken):
		seen.Updated = e.taken
		return false
	}
	return true
}

// completed fills in, from the known ticket, the columns and the history that an export lacks.
func completed(t ticket.Ticket, known *ticket.Ticket) ticket.Ticket {
	t.Title, t.Description = cmp.Or(t.Title, known.Title), cmp.Or(t.Description, known.Description)
	t.Type, t.Reporter = cmp.Or(t.Type, known.Type), cmp.Or(t.Reporter, known.Reporter)
	if len(known.Fields) > 0 {
		fields := maps.Clone(known.Fields)
		maps.Copy(fields, t.Fields)
		t.Fields = fields
	}
	if t.Status == known.Status && (t.Resolver == "" || same(t.Resolver, known.Resolver)) {
		t.Resolver, t.Resolution = cmp.Or(t.Resolver, known.Resolver), cmp.Or(t.Resolution, known.Resolution)
	}
	if n := len(known.Route); len(t.Route) == 1 && n > 1 { // it names only the last expert
		if same(t.Route[0].Expert, known.Route[n-1].Expert) {
			t.Route = known.Route
		} else {
			t.Route = append(slices.Clip(known.Route), ticket.Hop{Expert: t.Route[0].Expert})
		}
	} else if len(t.Route) == 0 && t.Status != ticket.Open {
		t.Route = known.Route
	}
	return t
}
