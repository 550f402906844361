package tracker

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/tracker/markup"
	"github.com/firsthop/firsthop/ticket"
)

// reading is one row under a layout.
type reading struct {
	*Layout
	cells []string
}

// Record reads one row of the surveyed table, with the trail that its JSON held, if any.
func (l *Layout) Record(cells []string, trail Trail) Record {
	row, people := reading{l, cells}, l.survey.people
	r := Record{Trail: trail, Alias: row.cell(roleAlias), Updated: row.time(roleUpdated)}
	r.ID, r.Created = l.survey.ID(cells), row.time(roleCreated)
	if l.Changes {
		row.readChange(&r)
		return r
	}
	r.Sequence, _ = strconv.Atoi(row.cell(roleSequence))
	r.Title, r.Description = markup.Tidy(row.cell(roleTitle)), l.prose(row.cell(roleDescription))
	r.Type, r.Reporter = row.joined(l.roles[roleType]), people.usual(row.cell(roleReporter))
	for name, columns := range l.fields {
		if value := row.joined(columns); value != "" {
			if r.Fields == nil {
				r.Fields = make(map[string]string, len(l.fields))
			}
			r.Fields[name] = value
		}
	}
	r.Person = people.first(row.cell(roleAssignee), l.listsPeople)
	if id := row.cell(roleAssigneeID); r.Person != "" && people.names[id].Name != "" {
		r.Person = people.name(id)
	}
	r.Group = people.first(row.cell(roleGroup), false)
	if name := cmp.Or(row.cell(roleResolver), row.cell(roleCloser)); !isRobot(name) {
		r.ResolvedBy = people.first(name, false)
	}
	for _, name := range splitRoute(row.cell(roleRoute)) {
		r.Route = appendHop(r.Route, people.name(name), time.Time{})
	}
	row.readTrail(&r)
	row.readEnd(&r)
	return r
}

func (row reading) cell(r role) string {
	for _, i := range row.roles[r] {
		if cell := cellAt(row.cells, i); cell != "" {
			return cell
		}
	}
	return ""
}

func (row reading) joined(columns []int) (text string) {
	for _, i := range columns {
		if cell := row.survey.columns[i].labels.usual(cellAt(row.cells, i)); cell != "" && text != "" {
			text += "\n" + cell
		} else if cell != "" {
			text = cell
		}
	}
	return strings.ReplaceAll(text, "\n", ", ")
}

func (row reading) time(r role) time.Time {
	t, _ := row.styles[r].Parse(row.cell(r)) // the survey has refused any bad date
	return t
}

func (l *Layout) prose(text string) string {
	if text = markup.HTML(markup.Tidy(text)); l.Tool == "Jira" {
		return markup.Wiki(text)
	}
	return text
}

func (row reading) readTrail(r *Record) {
	people := row.survey.people
	r.Changes, r.Notes = slices.Clone(r.Changes), slices.Clone(r.Notes)
	for i, change := range r.Changes {
		r.Changes[i].From, r.Changes[i].To = people.name(change.From), people.name(change.To)
	}
	for _, i := range row.roles[roleNotes] {
		if cell := cellAt(row.cells, i); cell != "" && !IsBareID(cell) { // GitHub's "comments" is a count
			r.Notes = append(r.Notes, splitNotes(cell, row.styles[roleCreated])...)
		}
	}
	for i, note := range r.Notes {
		r.Notes[i].Author, r.Notes[i].Text = cmp.Or(people.name(note.Author), note.Author), row.prose(note.Text)
	}
}

// readEnd settles whether the ticket is over, and how.
func (row reading) readEnd(r *Record) {
	r.Resolved = row.time(roleResolved)
	outcome := row.cell(roleOutcome)
	ending := statusWord(outcome)
	if resolution := row.cell(roleResolution); resolution != outcome || ending == "" {
		r.Resolution = row.prose(resolution)
	}
	stated := row.cell(roleStatus)
	r.Status = row.statuses[stated]
	told := row.survey.hints.told(stated) != ""
	if category := row.statuses[row.cell(roleCategory)]; category != "" && r.Status != ticket.Cancelled && !told {
		r.Status = category
	}
	switch {
	case r.Status != "":
	case !r.Resolved.IsZero() || r.ResolvedBy != "" || ending == ticket.Closed || ending == ticket.Cancelled:
		r.Status = ticket.Closed
	case r.Event:
	case row.has(roleResolved) || row.has(roleStatus) && r.Resolution == "":
		r.Status = ticket.Open
	case r.Person != "" || r.Group != "" || len(r.Route) > 0 || r.Resolution != "":
		r.Status = ticket.Closed // a plain list of who did what
	default:
		r.Status = ticket.Open
	}
	if r.Status == ticket.Closed && ending == ticket.Cancelled && !told {
		r.Status = ticket.Cancelled
	}
}

// readChange reads a row of an audit or metric file. Its times are the change's, not the ticket's.
func (row reading) readChange(r *Record) {
	at := cmp.Or(row.time(roleChangeAt), r.Created, r.Updated)
	r.Event, r.Created, r.Updated = true, time.Time{}, at
	from, to, people := row.cell(roleChangeFrom), row.cell(roleChangeTo), row.survey.people
	switch field := meaningsOf(row.cell(roleChangeField)); {
	case field.has(roleAssignee):
		r.Changes = []Change{{Person, at, people.name(from), people.name(to)}}
	case field.has(roleGroup):
		r.Changes = []Change{{Group, at, people.name(from), people.name(to)}}
	case field.has(roleStatus):
		r.Status = row.status(to)
	case field.has(roleNotes):
		r.Notes = []Note{{At: at, Text: row.prose(to)}}
	}
}

const maxHops = 10_000

// splitRoute parts a cell such as "ana -> bo" by the most telling separator that it holds.
func splitRoute(cell string) []string {
	if cell == "" {
		return nil
	}
	for _, separator := range [...]string{"\n", "->", "→", "=>", ">", "|", ";", "；", "、", "，", ","} {
		if strings.Contains(cell, separator) {
			return trimAll(strings.SplitN(cell, separator, maxHops))
		}
	}
	return trimAll([]string{cell})
}

// trimAll also drops the brackets and quotes of a list that a script printed.
func trimAll(names []string) []string {
	for i, name := range names {
		names[i] = strings.Trim(name, `[]'" `)
	}
	return names
}
