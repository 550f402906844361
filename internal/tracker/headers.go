package tracker

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/firsthop/firsthop/internal/tracker/fold"
)

// role is what a column is read as.
type role uint8

const (
	roleID role = iota
	roleTitle
	roleDescription
	roleType
	roleReporter
	roleCreated
	roleResolved
	roleUpdated
	roleStatus
	roleOutcome
	roleResolution
	roleNotes
	roleAssignee
	roleResolver
	roleGroup
	roleRoute
	roleAlias
	roleSequence
	roleCategory
	roleAssigneeID
	roleCloser
	roleChangeField
	roleChangeFrom
	roleChangeTo
	roleChangeAt
	roleCount
)

var roleNames = [roleCount]string{
	"id", "title", "description", "type", "reporter", "created", "resolved", "updated", "status", "outcome",
	"resolution", "notes", "assignee", "resolver", "group", "route", "alias", "sequence", "status-category",
	"assignee-id", "closer", "change-field", "change-from", "change-to", "change-at",
}

var dateRoles = [...]role{roleCreated, roleResolved, roleUpdated, roleChangeAt}

const (
	fieldPrefix = "fields."
	toolPrefix  = "tool."
)

// Fields lists what a column can be read as, besides "fields.NAME".
func Fields() []string { return slices.Clone(roleNames[:]) }

//go:embed headers.txt
var headerTable string

// meanings maps each field that a header may stand for to its rank. The lowest rank wins.
type meanings map[string]int

func (m meanings) has(roles ...role) bool {
	return slices.ContainsFunc(roles, func(r role) bool { _, found := m[roleNames[r]]; return found })
}

func (m meanings) hasField() bool {
	for field := range m {
		if strings.HasPrefix(field, fieldPrefix) {
			return true
		}
	}
	return false
}

var knownHeaders = sync.OnceValue(func() map[string]meanings {
	known, rank := map[string]meanings{}, 0
	for key, field := range fold.Table(headerTable) {
		if known[key] == nil {
			known[key] = meanings{}
		}
		if rank++; known[key][field] == 0 {
			known[key][field] = rank
		}
	}
	return known
})

const (
	maxHeader = 200
	// dressedRank puts a header that is known only once stripped behind all that are known as they stand.
	dressedRank = 1 << 20
)

// meaningsOf looks a header up as it stands, and then without what tools put around it:
// "Custom field (Severity)", "Created At (UTC)", "u_symptom", "assigned_to.name", "Resolved Date".
func meaningsOf(header string) meanings {
	if len(header) > maxHeader {
		return nil
	}
	key := fold.Key(header)
	if known := knownHeaders()[key]; known != nil {
		return known
	}
	if before, inside, found := strings.Cut(header, "("); found {
		switch key = fold.Key(before); key {
		case "customfield", "campopersonalizado", "champspersonnalises", "benutzerdefiniertesfeld", "自定义字段":
			key = fold.Key(inside)
		}
	}
	for _, prefix := range [...]string{"", "ticket", "incident", "issue", "case", "request", "problem", "task", "bug", "fields", "fieldssystem", "inc", "mi", "u"} {
		if bare, found := strings.CutPrefix(key, prefix); found {
			if dressed := dressedMeanings(bare); len(dressed) > 0 {
				return dressed
			}
		}
	}
	return nil
}

func dressedMeanings(key string) meanings {
	dressed := meanings{}
	for _, suffix := range [...]string{"", "name", "displayname", "at", "on", "date", "time", "datetime", "timestamp"} {
		bare, found := strings.CutSuffix(key, suffix)
		if !found {
			continue
		}
		for field, rank := range knownHeaders()[bare] {
			isDate := meanings{field: rank}.has(dateRoles[:]...)
			if (suffix == "" || isDate != strings.HasSuffix(suffix, "name")) && !strings.HasPrefix(field, toolPrefix) {
				dressed[field] = rank + dressedRank
			}
		}
	}
	return dressed
}

// Score says how much a row looks like a header: the number of things that its cells name.
// Of a row of data that happens to hold "Closed" or "Task", few cells do.
func (h Hints) Score(cells []string) int {
	named := map[string]bool{}
	for _, cell := range cells {
		if len(h.meanings(cell)) > 0 {
			named[fold.Key(cell)] = true
		}
	}
	return len(named)
}

// NamesID reports whether a header stands for a ticket's id.
func NamesID(header string) bool { return fold.Lookup(knownHeaders(), header).has(roleID) }

// NamesText reports whether a header stands for a title or a description.
func NamesText(header string) bool {
	return fold.Lookup(knownHeaders(), header).has(roleTitle, roleDescription)
}
