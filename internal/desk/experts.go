package desk

import (
	"context"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/dispatch"
)

// Expert is what the model, the roster and the queue say of one person or team.
type Expert struct {
	firsthop.Expert
	Teams []string `json:"teams,omitempty"`
	Open  int      `json:"open"`
	// Away says why they cannot take a ticket now, and is empty if they can.
	Away   string          `json:"away,omitempty"`
	Roster dispatch.Person `json:"roster"`
}

// Experts lists those whom the model knows, the busiest first, and then the rest of the roster.
// The profile words of a confidential team's members are only for callers who are cleared for it.
func (d *Desk) Experts(ctx context.Context, who Caller) ([]Expert, error) {
	if err := who.Check(ToView); err != nil {
		return nil, err
	}
	loads, err := d.store.Read(ctx).Loads()
	if err != nil {
		return nil, err
	}
	s, experts, places := d.settings.Load(), []Expert{}, map[string]int{}
	find := func(name string) *Expert {
		name = s.Canonical(name)
		if _, listed := places[name]; !listed {
			e := Expert{Name: name, Teams: s.TeamsOf(name), Away: s.Away(name, now()), Roster: s.Person(name)}
			for _, key := range s.Keys(name) {
				e.Open += loads[key]
			}
			places[name], experts = len(experts), append(experts, e)
		}
		return &experts[places[name]]
	}
	if m := d.model.Load(); m != nil {
		for _, known := range m.Experts() {
			if s.forgotten.Has(known.Name) {
				continue
			}
			e := find(known.Name)
			if e.Tickets += known.Tickets; known.LastResolved.After(e.LastResolved) {
				e.LastResolved = known.LastResolved
			}
			if e.Words == nil && m.obeys(s) && who.cleared(s.SecretTeams(known.Name, time.Time{})) {
				e.Words = known.Words
			}
		}
	}
	for _, person := range s.Roster.People {
		find(person.Name)
	}
	for _, team := range s.Roster.Teams {
		for _, member := range team.Members {
			find(member)
		}
	}
	return experts, nil
}
