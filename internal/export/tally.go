package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/ticket"
)

// tally counts tickets into an account as they go by.
type tally struct {
	*Account
	resolvers, people, groups counter
}

// counter copies its keys, which would otherwise keep whole rows in memory.
type counter map[string]*int

func (c counter) add(name string) {
	if count := c[name]; count != nil {
		*count++
	} else if name != "" {
		c[strings.Clone(name)] = new(1)
	}
}

func (c counter) holders() Holders {
	holders := Holders{Distinct: len(c)}
	for _, count := range c {
		holders.Tickets += *count
	}
	return holders
}

func newTally(account *Account) *tally { return &tally{account, counter{}, counter{}, counter{}} }

func (a *tally) add(t *ticket.Ticket) {
	count := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	switch a.Tickets++; {
	case t.IsResolved():
		a.Resolved++
		a.resolvers.add(t.Resolver)
		count(&a.Bounced, len(t.Route) > 1)
		count(&a.Timed, !t.Resolved.IsZero())
	case t.Status == ticket.Cancelled:
		a.Cancelled++
	case t.Status == ticket.Closed:
		a.Unowned++
	default:
		a.Open++
	}
	count(&a.Titled, t.Title != "")
	count(&a.Described, t.Description != "")
	count(&a.Routed, len(t.Route) > 1 || len(t.Route) == 1 && !t.Route[0].At.IsZero())
	if t.Created.IsZero() {
		return
	}
	if a.Dated++; a.Dated == 1 || t.Created.Before(a.First) {
		a.First = t.Created
	}
	if t.Created.After(a.Last) {
		a.Last = t.Created
	}
}

func (a *tally) addHolders(e *entry) {
	person, group := e.Person, e.Group
	if e.Event {
		person, group = lastAssigned(&e.Record, tracker.Person), lastAssigned(&e.Record, tracker.Group)
	} else if person == "" && !e.table.layout.Reads("assignee") {
		person = e.ResolvedBy
		if len(e.Route) > 0 {
			person = e.Route[len(e.Route)-1].Expert
		}
	}
	a.people.add(person)
	a.groups.add(group)
}

func (a *tally) finish() {
	a.People, a.Groups = a.people.holders(), a.groups.holders()
	for name, resolved := range a.resolvers {
		a.Experts = append(a.Experts, Expert{name, *resolved})
	}
	slices.SortFunc(a.Experts, func(a, b Expert) int { return cmp.Or(b.Resolved-a.Resolved, strings.Compare(a.Name, b.Name)) })
}
