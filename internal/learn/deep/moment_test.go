package deep

import (
	"slices"
	"testing"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

func TestTheTrialSeesNoLaterResolution(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
	history := make([]ticket.Ticket, 20)
	for i := range history {
		history[i] = ticket.Ticket{Title: "vpn", Resolver: "ana", Created: day(1 + i), Resolved: day(1 + i).Add(time.Hour)}
	}
	history[3].Resolved = day(25)
	m := rewind(history)
	if want := []*ticket.Ticket{&history[3], &history[18], &history[19]}; !slices.Equal(m.later, want) || len(m.known) != 17 {
		t.Errorf("%d tickets are known and %d later; want the slow one among 3 later", len(m.known), len(m.later))
	}
	if len(m.newest) != 2 || len(m.history) != 18 || m.history[3].IsResolved() {
		t.Errorf("the mixer gets %d tickets, after %d of which the slow one is %+v", len(m.newest), len(m.history), m.history[3])
	}
	for i := range history {
		history[i].Resolved = day(25)
	}
	if m := rewind(history); len(m.known) != 20 || len(m.newest)+len(m.later) != 0 {
		t.Errorf("with nothing resolved in time, %d tickets are known and the mixer gets %d", len(m.known), len(m.newest))
	}
}
