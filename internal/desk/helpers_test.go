package desk_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

var (
	admin      = desk.Operator("root")
	dispatcher = desk.Caller{Name: "dee", Role: desk.Dispatcher}
	topics     = map[string]string{
		"ana": "VPN tunnel drops at the gateway", "bo": "printer jams and toner is empty",
		"cy": "database backup job fails", "hana": "salary grievance about my payslip",
	}
)

func refused(t *testing.T, want error) func(any, error) {
	return func(_ any, err error) {
		t.Helper()
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

// history has each expert resolve their own topic, in turn, an hour apart up to about now.
func history(prefix string, count int) []ticket.Ticket {
	start := time.Now().Add(-time.Duration(count+1) * time.Hour).Truncate(time.Hour)
	tickets := make([]ticket.Ticket, count)
	for i := range tickets {
		expert, at := []string{"ana", "bo", "cy", "hana"}[(i+i/7)%4], start.Add(time.Duration(i)*time.Hour)
		tickets[i] = ticket.Ticket{
			ID: fmt.Sprint(prefix, i), Created: at, Resolved: at.Add(time.Minute), Title: topics[expert], Reporter: fmt.Sprint("user", i%9),
			Route: []ticket.Hop{{Expert: expert, At: at}}, Resolver: expert, Resolution: "mended",
		}
	}
	return tickets
}

// fixture is a desk, with short forms of its methods that must succeed.
type fixture struct {
	*desk.Desk
	t *testing.T
}

func open(t *testing.T, options desk.Options) fixture {
	d := must.Get(desk.Open(t.Context(), options))
	t.Cleanup(func() { must.Do(t, d.Close()) })
	return fixture{d, t}
}

// trained gives a desk that has learned the topics, and is not started.
func trained(t *testing.T, options desk.Options) fixture {
	f := open(t, options)
	must.Get(f.Import(t.Context(), admin, history("h", 160), nil))
	must.Do(t, f.Train(t.Context(), admin, nil, nil))
	return f
}

func (f fixture) start() fixture {
	must.Do(f.t, f.Start(f.t.Context()))
	return f
}

// auto switches to auto mode with no holdout, and then sets more.
func (f fixture) auto(more map[string]any) {
	must.Do(f.t, f.SetPolicy(f.t.Context(), admin, map[string]any{"mode": "auto", "holdout": 0}))
	must.Do(f.t, f.SetPolicy(f.t.Context(), admin, more))
}

func (f fixture) file(id, title string) *store.Record {
	record, _, err := f.File(f.t.Context(), admin, ticket.Ticket{ID: id, Title: title})
	must.Do(f.t, err)
	return record
}

func (f fixture) resolve(id, expert string) {
	must.Get(f.Resolve(f.t.Context(), admin, id, dispatch.Step{Expert: expert}))
}

func (f fixture) story(id string) *desk.Story { return must.Get(f.Ticket(f.t.Context(), admin, id)) }

func (f fixture) ranking(title string) []dispatch.Candidate {
	return must.Get(f.Rank(f.t.Context(), admin, ticket.Filed{Title: title}, firsthop.Request{})).Experts
}

func (f fixture) models() *desk.Models { return must.Get(f.Models(f.t.Context(), admin)) }

func kinds(story *desk.Story) string {
	var all []string
	for _, event := range story.History {
		all = append(all, event.Kind)
	}
	return fmt.Sprint(all)
}
