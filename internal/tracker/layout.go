package tracker

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/tracker/dates"
	"github.com/firsthop/firsthop/internal/tracker/fold"
	"github.com/firsthop/firsthop/ticket"
)

// ErrNoTickets means that a table has no column that makes its rows tickets.
var ErrNoTickets = errors.New("no column is known as a title or a description")

// Layout says how to read a table's rows. It is safe for concurrent use.
type Layout struct {
	// Tool names the help desk that the headers point to, if any.
	Tool string
	// Columns is the account of every column.
	Columns []Column
	// Statuses lists the status column's values, the commonest first.
	Statuses []StatusValue
	// Order is that of the dates, where they need one.
	Order dates.Order
	// Changes is set for an audit or metric file, which has a row for each change of a field.
	Changes bool

	survey   *Survey
	roles    [roleCount][]int // several columns where a header repeats, as Jira's do
	fields   map[string][]int
	styles   [roleCount]dates.Style
	statuses map[string]ticket.Status
	// listsPeople is set where commas part the assignees.
	listsPeople bool
}

// StatusValue is one value of the status column.
type StatusValue struct {
	Value string `json:"value"`
	// Means is empty for an unknown value, which leaves the other columns to decide.
	Means ticket.Status `json:"means,omitempty"`
	Rows  int           `json:"rows"`
}

// Layout ends the survey.
func (s *Survey) Layout() (*Layout, error) {
	l := &Layout{survey: s, Columns: s.Columns(), fields: map[string][]int{}, statuses: map[string]ticket.Status{}}
	l.chooseRoles()
	l.chooseFields()
	hasText := len(s.candidates(roleNames[roleTitle]))+len(s.candidates(roleNames[roleDescription])) > 0
	if !hasText && !l.Changes && !l.has(roleID) && (!l.has(roleType) || !l.has(roleAssignee, roleResolver, roleGroup, roleRoute)) {
		return nil, ErrNoTickets
	}
	for _, r := range [...]role{roleAssignee, roleResolver, roleCloser, roleGroup} {
		s.people.add(l.values(r))
	}
	for _, columns := range append(slices.Collect(maps.Values(l.fields)), l.roles[roleType]) {
		for _, i := range columns {
			s.columns[i].labels = newSpellings()
			s.columns[i].labels.add(s.columns[i].values)
		}
	}
	if l.has(roleAssignee) {
		key := fold.Key(s.columns[l.roles[roleAssignee][0]].header)
		l.listsPeople = key == "assignees" || key == "assigneeusername"
	}
	l.settleStatuses()
	return l, l.settleDates()
}

func (l *Layout) has(roles ...role) bool {
	return slices.ContainsFunc(roles, func(r role) bool { return len(l.roles[r]) > 0 })
}

func (l *Layout) values(r role) map[string]*int {
	if !l.has(r) {
		return nil
	}
	return l.survey.columns[l.roles[r][0]].values
}

// Names counts the rows that name an expert of a kind.
func (l *Layout) Names(kind Kind) int {
	roles := []role{roleAssignee, roleResolver, roleCloser}
	if kind == Group {
		roles = []role{roleGroup}
	}
	most := 0
	for _, r := range roles {
		rows := 0
		for name, uses := range l.values(r) {
			if !isNobody(name) {
				rows += *uses
			}
		}
		most = max(most, rows)
	}
	return most
}

// Reads reports whether some column is read as the field.
func (l *Layout) Reads(field string) bool {
	i := slices.Index(roleNames[:], field)
	return i >= 0 && l.has(role(i))
}

func (l *Layout) chooseRoles() {
	s := l.survey
	for r := range roleCount {
		found := slices.DeleteFunc(s.candidates(roleNames[r]), func(i int) bool {
			c := s.columns[i]
			if c.meanings[roleNames[r]] == chosenRank || r == roleID || r == roleType {
				return false // chosen by header alone, so that a file of new tickets is read as its history was
			}
			return c.filled == 0 && r != roleResolved || slices.Contains(dateRoles[:], r) && c.holdsNoDates(r)
		})
		if r == roleResolved { // an empty column still tells that nothing is resolved, but a filled one tells more
			slices.SortStableFunc(found, func(a, b int) int { return min(s.columns[b].filled, 1) - min(s.columns[a].filled, 1) })
		}
		if l.roles[r] = found; r != roleNotes && r != roleResolved {
			l.roles[r] = s.repeats(found)
		}
	}
	l.Changes = l.has(roleChangeField) && l.has(roleChangeTo) && !l.has(roleTitle, roleDescription)
	l.dropUnused()
	for r, columns := range l.roles {
		for _, i := range columns {
			l.Columns[i].Field = roleNames[r]
		}
	}
}

// dropUnused empties the roles that others make needless.
func (l *Layout) dropUnused() {
	chosen := func(r role) bool { return l.survey.hints.Columns[roleNames[r]] != "" }
	for r := range roleCount {
		forChanges := r >= roleChangeField
		switch {
		case l.Changes && !forChanges && r != roleID && r != roleCreated && r != roleUpdated,
			!l.Changes && forChanges,
			r == roleCloser && l.has(roleAssignee, roleResolver, roleRoute),
			r == roleResolver && chosen(roleAssignee) && !chosen(r),
			r == roleCategory && chosen(roleStatus) && !chosen(r),
			r == roleAssigneeID && (chosen(roleAssignee) || slices.Equal(l.roles[r], l.roles[roleAssignee])):
			l.roles[r] = nil
		}
	}
}

// repeats keeps the first column and those that repeat its header.
func (s *Survey) repeats(columns []int) []int {
	if len(columns) == 0 {
		return nil
	}
	header := s.columns[columns[0]].header
	return slices.DeleteFunc(columns, func(i int) bool { return s.columns[i].header != header })
}

func (l *Layout) chooseFields() {
	toolRank := dressedRank
	for _, c := range l.survey.columns {
		for _, field := range slices.Sorted(maps.Keys(c.meanings)) {
			if tool, found := strings.CutPrefix(field, toolPrefix); found && c.meanings[field] < toolRank {
				l.Tool, toolRank = tool, c.meanings[field]
			}
			name, found := strings.CutPrefix(field, fieldPrefix)
			if !found || l.fields[name] != nil || l.Changes {
				continue
			}
			l.fields[name] = []int{}
			free := slices.DeleteFunc(l.survey.candidates(field), func(i int) bool {
				return l.Columns[i].Field != "" && l.survey.columns[i].meanings[field] != chosenRank
			})
			for _, i := range l.survey.repeats(free) {
				l.fields[name] = append(l.fields[name], i)
				l.Columns[i].Field = cmp.Or(l.Columns[i].Field, field)
			}
		}
	}
}

func (l *Layout) status(value string) ticket.Status {
	return cmp.Or(l.survey.hints.Status(value), statusWord(l.Tool+strings.TrimSuffix(value, ".0")))
}

func (l *Layout) settleStatuses() {
	for _, r := range [...]role{roleStatus, roleCategory} {
		for value, rows := range l.values(r) {
			l.statuses[value] = l.status(value)
			if r == roleStatus {
				l.Statuses = append(l.Statuses, StatusValue{value, l.statuses[value], *rows})
			}
		}
	}
	slices.SortFunc(l.Statuses, func(a, b StatusValue) int { return cmp.Or(b.Rows-a.Rows, strings.Compare(a.Value, b.Value)) })
}

// settleDates gives each date column its order: the one that it proves, or else that of its neighbours.
func (l *Layout) settleDates() error {
	s := l.survey
	l.Order = s.hints.Dates.Order
	for _, c := range s.columns {
		if c.dates != nil {
			l.Order = cmp.Or(l.Order, c.dates.Proof())
		}
	}
	for _, r := range dateRoles {
		l.styles[r] = dates.Style{Order: l.Order, From1904: s.hints.Dates.From1904}
		for n, i := range l.roles[r] {
			order, err := s.columns[i].dates.Settle(l.Order)
			switch {
			case errors.Is(err, dates.ErrAmbiguous):
				return fmt.Errorf("column %q, %w: say which with --date-order dmy or --date-order mdy", s.columns[i].header, err)
			case err != nil && n == 0:
				return fmt.Errorf("column %q, %w: mend it, or leave the column out with --column %s=", s.columns[i].header, err, roleNames[r])
			case err != nil: // a second choice, such as "Closed time" in hours beside "Resolved at"
				l.roles[r], l.Columns[i].Field = l.roles[r][:min(n, len(l.roles[r]))], ""
			case n == 0:
				l.styles[r].Order = order
			}
		}
	}
	return nil
}
