package desk

import (
	"cmp"
	"context"
	"reflect"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Roster returns the teams and people.
func (d *Desk) Roster(who Caller) (dispatch.Roster, error) {
	if err := who.Check(ToView); err != nil {
		return dispatch.Roster{}, err
	}
	return clone(d.settings.Load().Roster)
}

// SetRoster replaces the whole roster. A team that is given no rota keeps the one it has.
func (d *Desk) SetRoster(ctx context.Context, who Caller, roster dispatch.Roster) error {
	return d.editRoster(ctx, who, store.Event{Kind: "roster replaced"}, func(r *dispatch.Roster) error {
		next, err := clone(roster)
		for i := range next.Teams {
			next.Teams[i] = withRota(next.Teams[i], r.Teams)
		}
		*r = next
		return err
	})
}

// SetPerson adds someone to the roster, or replaces their entry.
func (d *Desk) SetPerson(ctx context.Context, who Caller, person dispatch.Person) error {
	return d.editRoster(ctx, who, store.Event{Kind: "person set", Expert: person.Name}, func(r *dispatch.Roster) error {
		r.People = put(r.People, person, personName)
		return nil
	})
}

// DeletePerson deletes someone's entry, which makes them always available. It does not forget them.
func (d *Desk) DeletePerson(ctx context.Context, who Caller, name string) error {
	return d.editRoster(ctx, who, store.Event{Kind: "person deleted", Expert: name}, func(r *dispatch.Roster) (err error) {
		r.People, err = remove(r.People, "roster entry for", name, personName)
		return err
	})
}

// SetTeam adds a team, or replaces it. If it is given no rota, it keeps the one it has.
func (d *Desk) SetTeam(ctx context.Context, who Caller, team dispatch.Team) error {
	return d.editRoster(ctx, who, store.Event{Kind: "team set", Expert: team.Name}, func(r *dispatch.Roster) error {
		r.Teams = put(r.Teams, withRota(team, r.Teams), teamName)
		return nil
	})
}

// DeleteTeam deletes a team.
func (d *Desk) DeleteTeam(ctx context.Context, who Caller, name string) error {
	return d.editRoster(ctx, who, store.Event{Kind: "team deleted", Expert: name}, func(r *dispatch.Roster) (err error) {
		r.Teams, err = remove(r.Teams, "team", name, teamName)
		return err
	})
}

func withRota(team dispatch.Team, before []dispatch.Team) dispatch.Team {
	if i := indexOf(before, team.Name, teamName); i >= 0 && team.Rota == "" {
		team.Rota = before[i].Rota
	}
	return team
}

// SetRota gives a team the text of an iCalendar file.
func (d *Desk) SetRota(ctx context.Context, who Caller, team, calendar string) error {
	if calendar == "" {
		return cmp.Or(who.Check(ToDispatch), invalid("the calendar is empty"))
	}
	return d.editRota(ctx, who, "rota set", team, calendar)
}

// DeleteRota takes a team's rota away.
func (d *Desk) DeleteRota(ctx context.Context, who Caller, team string) error {
	return d.editRota(ctx, who, "rota deleted", team, "")
}

func (d *Desk) editRota(ctx context.Context, who Caller, kind, team, calendar string) error {
	return d.editRoster(ctx, who, store.Event{Kind: kind, Expert: team}, func(r *dispatch.Roster) error {
		i := indexOf(r.Teams, team, teamName)
		if i < 0 {
			return notFound("team", team)
		}
		r.Teams[i].Rota = calendar
		return nil
	})
}

func (d *Desk) editRoster(ctx context.Context, who Caller, event store.Event, edit func(*dispatch.Roster) error) error {
	return d.editSettings(ctx, who, ToDispatch, &event, func(old *settings, next *storedSettings) error {
		if err := edit(&next.Roster); err != nil {
			return err
		}
		setup, err := dispatch.NewSetup(next.Policy, next.Roster, next.Rules, now())
		if err != nil {
			return err
		}
		if who.Role != Admin && !reflect.DeepEqual(old.SecretCircles(), setup.SecretCircles()) {
			return dispatch.Refusal(ErrForbidden, "only an admin changes who is in a confidential team")
		}
		old.KeepFormer(setup.Directory, now())
		var newRotas []string
		for _, team := range next.Roster.Teams {
			if i := indexOf(old.Roster.Teams, team.Name, teamName); team.Rota != "" && (i < 0 || old.Roster.Teams[i].Rota != team.Rota) {
				newRotas = append(newRotas, team.Name)
			}
		}
		return setup.CheckRotas(newRotas, now())
	})
}

func personName(p dispatch.Person) string { return p.Name }
func teamName(t dispatch.Team) string     { return t.Name }
