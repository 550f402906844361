package desk

import (
	"context"
	"slices"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// SetMember is [Desk.SetPerson] that also makes the person a member of these teams, and of no other.
func (d *Desk) SetMember(ctx context.Context, who Caller, person dispatch.Person, teams []string) error {
	return d.editRoster(ctx, who, store.Event{Kind: "person set", Expert: person.Name}, func(r *dispatch.Roster) error {
		itself := func(name string) string { return name }
		names := append([]string{person.Name}, person.Aliases...)
		isThem := func(member string) bool { return indexOf(names, member, itself) >= 0 }
		for i := range r.Teams {
			team := &r.Teams[i]
			if indexOf(teams, team.Name, itself) < 0 {
				team.Members = slices.DeleteFunc(team.Members, isThem)
			} else if !slices.ContainsFunc(team.Members, isThem) {
				team.Members = append(team.Members, person.Name)
			}
		}
		r.People = put(r.People, person, personName)
		return nil
	})
}
