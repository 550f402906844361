package desk

import (
	"context"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// demoDays of a demo's history go through the service, so that it has decisions to show.
	demoDays    = 21
	demoWaiting = 12
)

// FillDemo gives an empty desk a made-up history, its teams, a model, and a queue to work on.
func (d *Desk) FillDemo(ctx context.Context, progress learn.Progress) error {
	if head, err := d.store.Read(ctx).Head(); err != nil {
		return err
	} else if head.Tickets > 0 {
		return dispatch.Refusal(ErrConflict, "a demo needs an empty desk, and this one has tickets")
	}
	who, end := Operator("demo"), now().Truncate(time.Second).Add(-time.Hour)
	madeUp := sample.New(sample.Options{Tickets: 3000, End: end})
	var past, recent []ticket.Ticket
	for t := range madeUp.Tickets() {
		if t.Created.Before(end.AddDate(0, 0, -demoDays)) {
			past = append(past, t)
		} else {
			recent = append(recent, t)
		}
	}
	for i := range demoWaiting {
		t := madeUp.Later(i, end.Add(time.Duration(i+1)*4*time.Minute))
		recent = append(recent, t.AsOf(t.Created))
	}
	err := d.SetRoster(ctx, who, demoRoster(madeUp.People()))
	if err == nil {
		_, err = d.Import(ctx, who, past, progress)
	}
	if err == nil {
		err = d.Train(ctx, who, nil, progress)
	}
	events := slices.DeleteFunc(ticket.Timeline(recent), func(e ticket.Event) bool {
		return e.Kind != ticket.WasFiled && e.Kind != ticket.WasResolved && recent[e.Ticket].IsResolved()
	})
	for i := 0; i < len(events) && err == nil; i++ {
		_, _, err = d.Upsert(ctx, who, dispatch.Report{Ticket: recent[events[i].Ticket].After(events[i]), Updated: events[i].At})
		progress.Report("dispatching", i+1, len(events))
	}
	return err
}

func demoRoster(people []sample.Person) (roster dispatch.Roster) {
	for _, person := range people {
		i := indexOf(roster.Teams, person.Team, teamName)
		if i < 0 {
			i, roster.Teams = len(roster.Teams), append(roster.Teams, dispatch.Team{Name: person.Team})
		}
		roster.Teams[i].Members = append(roster.Teams[i].Members, person.Name)
		roster.People = append(roster.People, dispatch.Person{Name: person.Name, Left: !person.Left.IsZero() && person.Left.Before(now())})
	}
	return roster
}
