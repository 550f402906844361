package web

import (
	"cmp"
	"io"
	"net/http"
	"slices"

	"github.com/firsthop/firsthop/internal/dispatch"
)

type teamsPage struct {
	Teams []dispatch.Team
	Modes map[string]dispatch.Mode
}

func (v *visit) teams() error {
	roster, err := v.desk.Roster(v.who)
	policy, errPolicy := v.desk.Policy(v.who)
	if err = cmp.Or(err, errPolicy); err != nil {
		return err
	}
	slices.SortFunc(roster.Teams, func(a, b dispatch.Team) int { return cmp.Compare(dispatch.Key(a.Name), dispatch.Key(b.Name)) })
	return v.show("teams", "Teams", teamsPage{roster.Teams, policy.TeamModes})
}

func findTeam(roster dispatch.Roster, name string) *dispatch.Team {
	if i := slices.IndexFunc(roster.Teams, func(t dispatch.Team) bool { return dispatch.Key(t.Name) == dispatch.Key(name) }); i >= 0 {
		return &roster.Teams[i]
	}
	return nil
}

// team shows a team, or without a name the form for a new one.
func (v *visit) team() error {
	roster, err := v.desk.Roster(v.who)
	if err != nil {
		return err
	}
	team := findTeam(roster, v.field("name"))
	if team == nil && v.field("name") != "" {
		return problemError{http.StatusNotFound, "There is no such team. It may have been deleted."}
	}
	team = cmp.Or(team, &dispatch.Team{})
	return v.show("team", cmp.Or(team.Name, "Add a team"), team)
}

func (v *visit) saveTeam() error {
	roster, err := v.desk.Roster(v.who)
	added, errAdded := v.knownExperts(v.list("add", "\n")...)
	if err = cmp.Or(err, errAdded); err != nil {
		return err
	}
	team := findTeam(roster, v.field("name"))
	if team != nil && v.checked("new") {
		return problemError{http.StatusConflict, "There is already a team of that name."}
	}
	team = cmp.Or(team, &dispatch.Team{Name: v.field("name")})
	team.Members, team.TimeZone, team.Confidential = v.r.Form["member"], v.field("zone"), v.checked("confidential")
	for _, name := range added {
		if !slices.Contains(team.Members, name) {
			team.Members = append(team.Members, name)
		}
	}
	dropsRota := v.checked("drop-rota")
	if file, _, err := v.r.FormFile("rota"); err == nil {
		defer file.Close()
		calendar, err := io.ReadAll(file)
		if err != nil {
			return err
		} else if len(calendar) == 0 {
			return mistake("The calendar file is empty.")
		}
		team.Rota, dropsRota = string(calendar), false
	}
	if err = v.desk.SetTeam(v.ctx, v.who, *team); err == nil && dropsRota {
		err = v.desk.DeleteRota(v.ctx, v.who, team.Name)
	}
	return v.done(err, link("/experts/team", "name", team.Name), "Team %s saved", team.Name)
}
