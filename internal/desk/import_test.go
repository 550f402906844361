package desk_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/ticket"
)

func TestOnlyANewerExportReopensATicket(t *testing.T) {
	d, second := open(t, desk.Options{Location: storetest.SQLite(t)}), history("h", 10)
	first := slices.Clone(second[:8])
	second[2].Status, second[2].Resolver, second[2].Resolved = ticket.Open, "", time.Time{}
	withoutStatus := []ticket.Ticket{{ID: "h2", Created: first[2].Created, Title: first[2].Title}, {ID: "new", Created: second[9].Created}}
	for i, step := range []struct {
		export []ticket.Ticket
		want   ticket.Status
	}{{first, ticket.Closed}, {second[:5], ticket.Closed}, {withoutStatus, ticket.Closed}, {second, ticket.Open}, {first, ticket.Open}} {
		must.Get(d.Import(t.Context(), admin, step.export, nil))
		if got := d.story("h2").Status; got != step.want {
			t.Errorf("after import %d it is %s", i+1, got)
		}
	}
}

func TestAnExportWithFewerColumnsErasesNothing(t *testing.T) {
	d, full := open(t, desk.Options{Location: storetest.SQLite(t)}), history("h", 1)
	full[0].Description, full[0].Fields = "since Monday", map[string]string{"site": "Lyon"}
	full[0].Route = append([]ticket.Hop{{Expert: "bo", Note: "not the printer"}}, full[0].Route...)
	must.Get(d.Import(t.Context(), admin, full, nil))
	want := d.story("h0").Ticket
	want.Title = "a better title"
	brief := ticket.Ticket{ID: "h0", Created: want.Created, Resolved: want.Resolved, Title: want.Title, Resolver: "ana", Route: []ticket.Hop{{Expert: "ana"}}}
	must.Get(d.Import(t.Context(), admin, []ticket.Ticket{brief}, nil))
	if got := d.story("h0").Ticket; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
