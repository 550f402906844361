package tracker

import (
	"slices"
	"strings"
	"unicode"

	"github.com/firsthop/firsthop/internal/tracker/dates"
	"github.com/firsthop/firsthop/internal/tracker/markup"
)

const (
	maxDistinct = 100_000 // values counted in one column
	maxExample  = 60
)

// Survey gathers what only a whole table can tell: which columns are filled,
// the order of day and month, and how names are spelled.
type Survey struct {
	hints   Hints
	people  *Directory
	columns []*column
	// mayBe lists the columns that may stand for each field, in their order.
	mayBe map[string][]int
	// best is each role's likeliest column by its header alone, or -1.
	best [roleCount]int
}

type column struct {
	header   string
	meanings meanings
	filled   int
	example  string
	dates    *dates.Evidence // nil unless the column may hold dates
	digits   bool
	values   map[string]*int // nil unless it may hold names or labels
	labels   spellings
}

// NewSurvey starts on a table. The experts that it meets go into people.
func NewSurvey(hints Hints, people *Directory) *Survey {
	s := &Survey{hints: hints, people: people, mayBe: map[string][]int{}}
	for r := range s.best {
		s.best[r] = -1
	}
	return s
}

// Add appends a column.
func (s *Survey) Add(header string) {
	c := &column{header: markup.Tidy(header)}
	c.meanings = s.hints.meanings(c.header)
	if c.meanings.has(dateRoles[:]...) {
		c.dates = &dates.Evidence{}
	}
	if c.meanings.has(roleAssignee, roleResolver, roleCloser, roleGroup, roleStatus, roleCategory, roleType) || c.meanings.hasField() {
		c.values = map[string]*int{}
	}
	for field, rank := range c.meanings {
		if header, named := s.hints.Columns[field]; named && header == "" {
			continue
		}
		s.mayBe[field] = append(s.mayBe[field], len(s.columns))
		if r := slices.Index(roleNames[:], field); r >= 0 && (s.best[r] < 0 || rank < s.columns[s.best[r]].meanings[field]) {
			s.best[r] = len(s.columns)
		}
	}
	s.columns = append(s.columns, c)
}

// candidates lists the columns that may stand for a field, the best first. The user's choice leaves no other.
func (s *Survey) candidates(field string) []int {
	found := slices.Clone(s.mayBe[field])
	guessed := func(i int) bool { return s.columns[i].meanings[field] != chosenRank }
	if slices.ContainsFunc(found, func(i int) bool { return !guessed(i) }) {
		return slices.DeleteFunc(found, guessed)
	}
	slices.SortStableFunc(found, func(a, b int) int { return s.columns[a].meanings[field] - s.columns[b].meanings[field] })
	return found
}

// See takes one row, which has no more cells than there are columns. place says where it stands.
func (s *Survey) See(cells []string, accounts []Account, place func() string) {
	for i, cell := range cells {
		c := s.columns[i]
		if cell = strings.TrimSpace(cell); c.dates != nil || c.values != nil {
			cell = filled(cell)
		}
		if cell != "" {
			c.see(cell, s.hints.Dates, place)
		}
	}
	for _, account := range accounts {
		s.people.addAccount(account)
	}
	if id := cellAt(cells, s.best[roleAssigneeID]); id != "" && s.hints.Columns[roleNames[roleAssignee]] == "" {
		s.people.addAccount(Account{ID: id, Name: cellAt(cells, s.best[roleAssignee])})
	}
}

func (c *column) see(cell string, style dates.Style, place func() string) {
	if c.filled++; c.example == "" {
		c.example = strings.Clone(strings.ToValidUTF8(cell[:min(len(cell), maxExample)], ""))
	}
	if c.dates != nil {
		c.dates.See(cell, style, place)
		c.digits = c.digits || len(cell) > 1 && strings.ContainsAny(cell, "0123456789")
	}
	if count := c.values[cell]; count != nil {
		*count++
	} else if c.values != nil && len(c.values) < maxDistinct && len(cell) <= maxHeader {
		c.values[strings.Clone(cell)] = new(1)
	}
}

// holdsNoDates finds a "Closed" of yes and no, or a "Time" of hours.
// Digits that should give the time of filing are not passed over, but refused later.
func (c *column) holdsNoDates(r role) bool {
	return c.filled > 0 && c.dates.Read == 0 && (r != roleCreated || !c.digits)
}

// ID gives a row's id, if it has one.
func (s *Survey) ID(cells []string) string {
	id := markup.Tidy(cellAt(cells, s.best[roleID]))
	if _, number, found := strings.Cut(id, ": "); found { // a ServiceNow reference: "Incident: INC0010001"
		id = number
	}
	if strings.ContainsFunc(id, unicode.IsSpace) && strings.Trim(id, "0123456789 \u202f") == "" { // GLPI: "2 553"
		return strings.Join(strings.Fields(id), "")
	}
	if number, found := strings.CutSuffix(id, ".0"); found && IsBareID(number) {
		return number
	}
	return id
}

// Updated gives a row's time of update as it is written, if it has one.
func (s *Survey) Updated(cells []string) string { return cellAt(cells, s.best[roleUpdated]) }

// IsID reports whether a column holds the rows' ids.
func (s *Survey) IsID(column int) bool { return s.best[roleID] == column }

func cellAt(cells []string, i int) string {
	if i < 0 || i >= len(cells) {
		return ""
	}
	return filled(cells[i])
}

// Column is the account of one column.
type Column struct {
	Header string `json:"header"`
	// Field is what the column is read as. It is empty for one that is not used.
	Field   string `json:"field,omitempty"`
	Filled  int    `json:"filled"`
	Example string `json:"example,omitempty"`
}

// Columns lists the columns, without what they are read as.
func (s *Survey) Columns() []Column {
	columns := make([]Column, len(s.columns))
	for i, c := range s.columns {
		columns[i] = Column{Header: c.header, Filled: c.filled, Example: c.example}
	}
	return columns
}
