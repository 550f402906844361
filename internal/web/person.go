package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
)

type personPage struct {
	desk.Expert
	AllTeams []dispatch.Team
	// Shifts and Absences end with an empty row, for adding one.
	Shifts   []shiftRow
	Absences []dispatch.Absence
}

type shiftRow struct {
	dispatch.Shift
	Week []weekday
}

type weekday struct {
	Name  string
	Works bool
}

func newShiftRow(shift dispatch.Shift) shiftRow {
	row := shiftRow{Shift: shift}
	row.To = strings.Replace(row.To, "24:00", "00:00", 1)
	for _, clock := range []*string{&row.From, &row.To} { // a time input shows nothing for 9:00
		if len(*clock) == len("9:00") {
			*clock = "0" + *clock
		}
	}
	for _, name := range []string{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"} {
		listed := slices.ContainsFunc(shift.Days, func(day string) bool { return strings.HasPrefix(dispatch.Key(day), dispatch.Key(name)) })
		row.Week = append(row.Week, weekday{name, listed || len(shift.Days) == 0})
	}
	return row
}

// person shows someone, or without a name the form for a newcomer.
func (v *visit) person() error {
	experts, err := v.everyone()
	roster, errRoster := v.desk.Roster(v.who)
	if err = cmp.Or(err, errRoster); err != nil {
		return err
	}
	page := personPage{AllTeams: roster.Teams}
	if name := v.field("name"); name != "" {
		if findTeam(roster, name) != nil {
			return v.redirect(link("/experts/team", "name", name))
		}
		found := findExpert(experts, name)
		if found == nil { // they may hold a ticket, and have resolved none
			found = &desk.Expert{}
			found.Name = name
		}
		page.Expert = *found
	}
	for _, shift := range append(page.Roster.Shifts, dispatch.Shift{Days: []string{"mon", "tue", "wed", "thu", "fri"}}) {
		page.Shifts = append(page.Shifts, newShiftRow(shift))
	}
	page.Absences = append(slices.Clip(page.Roster.Absences), dispatch.Absence{})
	return v.show("person", cmp.Or(page.Name, "Add a newcomer"), page)
}

func (v *visit) savePerson() error {
	person := dispatch.Person{
		Name: v.field("name"), Aliases: v.list("aliases", "\n"), Left: v.checked("left"), TimeZone: v.field("zone"), Skills: v.list("skills", ","),
	}
	var errCap, errLike, errShifts error
	person.MaxOpen, errCap = v.number("cap", "The cap")
	if like := v.field("like"); like != "" {
		person.Like, errLike = v.knownExpert(like)
	}
	person.Shifts, errShifts = v.shifts()
	for _, dates := range v.pairs("absent-from", "absent-to") {
		person.Absences = append(person.Absences, dispatch.Absence{From: cmp.Or(dates[0], dates[1]), To: cmp.Or(dates[1], dates[0])})
	}
	experts, err := v.everyone()
	if err = cmp.Or(err, errCap, errLike, errShifts); err != nil {
		return err
	}
	if known := findExpert(experts, person.Name); known != nil && v.checked("new") {
		return problemError{http.StatusConflict, known.Name + " is already here. Open them from the list of experts."}
	}
	err = v.desk.SetMember(v.ctx, v.who, person, v.r.Form["team"])
	return v.done(err, link("/experts/person", "name", person.Name), "%s saved", person.Name)
}

func (v *visit) shifts() (shifts []dispatch.Shift, err error) {
	for i := 0; v.checked(fmt.Sprint("shift-from-", i)); i++ {
		shift := dispatch.Shift{
			Days: strings.Fields(dispatch.Key(strings.Join(v.r.Form[fmt.Sprint("shift-days-", i)], " "))),
			From: v.field(fmt.Sprint("shift-from-", i)), To: v.field(fmt.Sprint("shift-to-", i)),
		}
		if shift.From == "" && shift.To == "" {
			continue
		} else if len(shift.Days) == 0 {
			return nil, mistake("Tick the days of each shift, or clear its times to remove it.")
		}
		shifts = append(shifts, shift)
	}
	return shifts, nil
}
