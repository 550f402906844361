package web

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
)

const (
	expertRows = 100
	// topicsWait is how long the page waits for topics, before it says that they are coming.
	topicsWait = 50 * time.Millisecond
)

func (c *Console) expertRoutes() {
	c.route("GET /experts", desk.ToView, (*visit).experts)
	c.route("GET /experts/names", desk.ToView, func(v *visit) error {
		experts, err := v.everyone()
		if err != nil {
			return err
		}
		return v.show("names", "Names", slices.DeleteFunc(experts, func(e desk.Expert) bool { return e.Roster.Left }))
	})
	c.route("GET /experts/topics", desk.ToView, (*visit).topics)
	c.route("GET /experts/person", desk.ToView, (*visit).person)
	c.route("POST /experts/person", desk.ToDispatch, (*visit).savePerson)
	c.route("GET /experts/teams", desk.ToView, (*visit).teams)
	c.route("GET /experts/team", desk.ToView, (*visit).team)
	c.route("POST /experts/team", desk.ToDispatch, (*visit).saveTeam)
	c.route("POST /experts/team/delete", desk.ToDispatch, func(v *visit) error {
		return v.done(v.desk.DeleteTeam(v.ctx, v.who, v.exact("name")), "/experts/teams", "Team %s deleted", v.exact("name"))
	})
}

// everyone lists the experts and the teams by name. An order by work done would be a league table.
func (v *visit) everyone() ([]desk.Expert, error) {
	experts, err := v.desk.Experts(v.ctx, v.who)
	roster, errRoster := v.desk.Roster(v.who)
	for _, team := range roster.Teams {
		if findExpert(experts, team.Name) == nil {
			experts = append(experts, desk.Expert{Teams: []string{team.Name}})
			experts[len(experts)-1].Name = team.Name
		}
	}
	slices.SortFunc(experts, func(a, b desk.Expert) int { return cmp.Compare(dispatch.Key(a.Name), dispatch.Key(b.Name)) })
	return experts, cmp.Or(err, errRoster)
}

type expertsPage struct {
	Words         string
	All, HasTeams bool
	Experts       []expertRow
	// Hidden counts the inactive who would match. Next is the place at which the next page starts, or 0.
	Hidden, Next int
}

type expertRow struct {
	desk.Expert
	Inactive bool
}

func (v *visit) experts() error {
	experts, err := v.everyone()
	policy, errPolicy := v.desk.Policy(v.who)
	roster, errRoster := v.desk.Roster(v.who)
	from, errFrom := v.number("from", "The page")
	if err = cmp.Or(err, errPolicy, errRoster, errFrom); err != nil {
		return err
	}
	var newest time.Time
	for _, e := range experts {
		if e.LastResolved.After(newest) {
			newest = e.LastResolved
		}
	}
	page := expertsPage{Words: v.field("q"), All: v.checked("all"), HasTeams: len(roster.Teams) > 0}
	for _, e := range experts {
		idle := policy.InactiveAfter > 0 && !e.LastResolved.IsZero() && newest.Sub(e.LastResolved) > time.Duration(policy.InactiveAfter)
		if e.Tickets+e.Open == 0 && len(e.Teams) == 0 { // the model also knows those who only ever passed a ticket on
			idle = !slices.ContainsFunc(roster.People, func(p dispatch.Person) bool { return p.Name == e.Name })
		}
		switch {
		case e.Tickets+e.Open == 0 && slices.Contains(e.Teams, e.Name), !mentions(e, page.Words):
		case (idle || e.Roster.Left) && !page.All && page.Words == "":
			page.Hidden++
		default:
			e.Words = e.Words[:min(len(e.Words), 8)]
			page.Experts = append(page.Experts, expertRow{e, idle})
		}
	}
	if page.Experts = page.Experts[min(from, len(page.Experts)):]; len(page.Experts) > expertRows {
		page.Experts, page.Next = page.Experts[:expertRows], from+expertRows
	}
	return v.show("experts", "Experts", page)
}

func mentions(e desk.Expert, words string) bool {
	return words == "" || slices.ContainsFunc(slices.Concat([]string{e.Name}, e.Teams, e.Words, e.Roster.Aliases, e.Roster.Skills), func(text string) bool {
		return strings.Contains(dispatch.Key(text), dispatch.Key(words))
	})
}

type topicsPage struct {
	Experts []desk.SoleExpert
	Ready   bool
	Tickets int
}

func (v *visit) topics() error {
	experts, ready, err := v.desk.SoleExperts(v.ctx, v.who, topicsWait)
	if err != nil {
		return err
	}
	return v.show("topics", "One-person topics", topicsPage{experts, ready, desk.TopicTickets})
}
