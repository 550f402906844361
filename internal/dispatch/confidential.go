package dispatch

import (
	"maps"
	"slices"
	"time"
)

// SecretTeams names the confidential teams that an expert belonged to at any time since a moment.
func (d *Directory) SecretTeams(expert string, since time.Time) []string {
	var teams []string
	for _, team := range d.Roster.Teams {
		if !team.Confidential {
			continue
		}
		belonged := d.Covers(team.Name, expert)
		for name, left := range team.Former {
			belonged = belonged || since.Before(left) && d.Covers(name, expert)
		}
		if belonged {
			teams = append(teams, team.Name)
		}
	}
	return teams
}

// Secrets names the confidential teams that a ticket belongs to: that of whoever has it or had it
// last and, until a person has placed it, the one that it seems to be meant for.
func (d *Directory) Secrets(c *Case) []string {
	teams := d.SecretTeams(c.Owner(), c.Created)
	if c.Owner() == "" && c.First != nil { // the team may have been made confidential since
		teams = union(teams, d.SecretTeams(c.First.Guess, c.Created)...)
	}
	for _, seal := range c.Seals {
		if e := d.entries[Key(seal)]; e != nil && e.team != nil && e.team.Confidential {
			teams = union(teams, e.team.Name)
		}
	}
	return teams
}

// PossibleSecrets names all confidential teams while no expert, guess or pin says whose a
// ticket is. They are not kept as its seals, so that its first guess can open it.
func (d *Directory) PossibleSecrets(c *Case) (teams []string) {
	if c.Owner() != "" || c.First != nil || c.Decision != nil && c.Decision.Rule != "" {
		return nil
	}
	for _, team := range d.Roster.Teams {
		if team.Confidential {
			teams = append(teams, team.Name)
		}
	}
	return teams
}

// SecretCircles maps each confidential team to the keys of all whose tickets it guards.
func (d *Directory) SecretCircles() map[string][]string {
	circles := map[string][]string{}
	for _, team := range d.Roster.Teams {
		if !team.Confidential {
			continue
		}
		for _, name := range slices.Concat([]string{team.Name}, team.Members) {
			circles[Key(team.Name)] = union(circles[Key(team.Name)], d.Keys(name)...)
		}
		slices.Sort(circles[Key(team.Name)])
	}
	return circles
}

// KeepFormer gives next, the roster that replaces this one, a record of who has left its confidential teams.
func (d *Directory) KeepFormer(next *Directory, now time.Time) {
	before, after := d.SecretCircles(), next.SecretCircles()
	for i := range next.Roster.Teams {
		team := &next.Roster.Teams[i]
		if !team.Confidential || before[Key(team.Name)] == nil {
			continue
		}
		team.Former = map[string]time.Time{}
		maps.Copy(team.Former, d.entries[Key(team.Name)].team.Former)
		for _, name := range before[Key(team.Name)] {
			if !slices.Contains(after[Key(team.Name)], name) {
				team.Former[name] = now
			}
		}
	}
}

// union adds the names that a list lacks, to a copy of it.
func union(list []string, names ...string) []string {
	for _, name := range names {
		if !has(list, name) {
			list = append(slices.Clip(list), name)
		}
	}
	return list
}

func has(list []string, name string) bool {
	return slices.ContainsFunc(list, func(other string) bool { return same(other, name) })
}
