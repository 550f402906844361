package dispatch

import (
	"fmt"
	"slices"
	"time"
)

// Directory answers questions about a roster. It takes any spelling or alias of a name.
type Directory struct {
	Roster  Roster
	entries map[string]*entry // by the key of each name and alias
}

// entry is a person or a team.
type entry struct {
	Person
	hours hours
	teams []*entry // that they belong to; a team belongs to itself

	team    *Team
	members []*entry
	turns   []turn
}

func newDirectory(roster Roster, now time.Time) (*Directory, error) {
	d := &Directory{roster, map[string]*entry{}}
	for _, person := range roster.People {
		if err := d.addPerson(person); err != nil {
			return nil, fmt.Errorf("%w (%s)", err, person.Name)
		}
	}
	for i := range roster.Teams {
		if err := d.addTeam(&roster.Teams[i], now); err != nil {
			return nil, fmt.Errorf("%w (team %s)", err, roster.Teams[i].Name)
		}
	}
	return d, nil
}

func (d *Directory) addPerson(p Person) error {
	hours, err := newHours(&p)
	if err != nil {
		return err
	}
	if p.MaxOpen < 0 {
		return invalid("max_open cannot be negative")
	}
	added := &entry{Person: p, hours: hours}
	for _, name := range append([]string{p.Name}, p.Aliases...) {
		if err := CheckName("a name", name); err != nil {
			return err
		}
		if other := d.entries[Key(name)]; other != nil && other != added {
			return invalid("%q already names %s", name, other.Name)
		}
		d.entries[Key(name)] = added
	}
	return nil
}

// entryFor finds a name's entry, and adds a plain one if it has none.
func (d *Directory) entryFor(name string) (*entry, error) {
	if d.entries[Key(name)] == nil {
		if err := d.addPerson(Person{Name: name}); err != nil {
			return nil, err
		}
	}
	return d.entries[Key(name)], nil
}

func (d *Directory) addTeam(t *Team, now time.Time) error {
	team, err := d.entryFor(t.Name)
	if err != nil {
		return err
	}
	if team.team != nil {
		return invalid("two teams have this name")
	}
	team.team, team.teams = t, append(team.teams, team)
	for _, name := range t.Members {
		member, err := d.entryFor(name)
		if err != nil {
			return err
		}
		if !slices.Contains(member.teams, team) {
			member.teams, team.members = append(member.teams, team), append(team.members, member)
		}
	}
	if t.Rota != "" {
		team.turns, err = readRota(team, now)
	}
	return err
}

// Canonical returns the name that the roster uses for someone.
func (d *Directory) Canonical(name string) string {
	if e := d.entries[Key(name)]; e != nil {
		return e.Name
	}
	return name
}

// Spellings lists someone's name and aliases.
func (d *Directory) Spellings(name string) []string {
	if e := d.entries[Key(name)]; e != nil {
		return append([]string{e.Name}, e.Aliases...)
	}
	return []string{name}
}

// Person returns what the roster says of someone.
func (d *Directory) Person(name string) Person {
	if e := d.entries[Key(name)]; e != nil {
		return e.Person
	}
	return Person{Name: name}
}

// TeamsOf names the teams that someone belongs to. A team belongs to itself.
func (d *Directory) TeamsOf(name string) []string {
	var names []string
	if e := d.entries[Key(name)]; e != nil {
		for _, team := range e.teams {
			names = append(names, team.team.Name)
		}
	}
	return names
}

// Covers reports whether group is the expert, or a team of theirs.
func (d *Directory) Covers(group, expert string) bool {
	g, e := d.entries[Key(group)], d.entries[Key(expert)]
	return same(group, expert) || g != nil && e != nil && (g == e || slices.Contains(e.teams, g))
}

// Away says why someone cannot take a ticket now, and is empty if they can.
func (d *Directory) Away(name string, now time.Time) string {
	e := d.entries[Key(name)]
	if e == nil {
		return ""
	}
	switch {
	case e.Left:
		return "has left"
	case e.hours.absent(now):
		return "is absent"
	case e.hours.onShift(now):
		return ""
	}
	covered := false
	for _, team := range e.teams {
		onCall := team.onCall(now)
		if slices.Contains(onCall, e) {
			return ""
		}
		covered = covered || team != e && len(onCall) > 0
	}
	switch {
	case len(e.Shifts) > 0:
		return "is off shift"
	case covered:
		return "is not on call"
	}
	return ""
}

// onCall lists those whose turn it is, and who are there to take it.
func (e *entry) onCall(now time.Time) []*entry {
	var people []*entry
	for _, turn := range e.turns {
		if turn.holds(now) && !turn.who.Left && !turn.who.hours.absent(now) {
			people = append(people, turn.who)
		}
	}
	return people
}

// Keys lists the distinct keys of someone's name and aliases.
func (d *Directory) Keys(name string) []string {
	var keys []string
	for _, spelling := range d.Spellings(name) {
		keys = union(keys, Key(spelling))
	}
	return keys
}
