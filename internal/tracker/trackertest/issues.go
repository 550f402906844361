package trackertest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// issue is what all the stand-ins keep. Its Route is not used: holder and log tell the story.
type issue struct {
	ticket.Ticket
	number  int
	updated time.Time
	holder  string
	log     []entry
	// ghost marks what a client must not take: a pull request, a row that access rules hide, or another project's issue.
	ghost, deleted bool
	// unindexed counts the searches that will still miss it.
	unindexed int
	row       map[string]string
}

type kind int

const (
	assigned kind = iota
	commented
	moved
)

type entry struct {
	kind               kind
	at                 time.Time
	by, from, to, text string
	// public marks a comment that the customer sees.
	public bool
}

func (i *issue) add(e entry) {
	if e.kind == assigned {
		e.from, i.holder = i.holder, e.to
	}
	if i.log, i.row = append(i.log, e), nil; e.at.After(i.updated) {
		i.updated = e.at
	}
}

func (i *issue) entries(k kind) []entry {
	return slices.DeleteFunc(slices.Clone(i.log), func(e entry) bool { return e.kind != k })
}

// idOf gives a person's or group's id, and makes them an account if they have none.
func (s *Server) idOf(name string) string {
	if name == "" {
		return ""
	}
	id := fmt.Sprintf("%.16x", sha256.Sum256([]byte(name)))
	s.people[id] = name
	return id
}

func (s *Server) id(i *issue) string {
	return fmt.Sprintf(map[string]string{"servicenow": "INC%07d", "jira": "OPS-%d", "jira-dc": "OPS-%d", "github": "%d"}[s.Kind], i.number)
}

// find gives nil for an issue that is not there.
func (s *Server) find(id string) *issue {
	n, _ := strconv.Atoi(strings.TrimLeft(id, "INCOPS-"))
	if n < 1 || n > len(s.issues) || s.issues[n-1].deleted {
		return nil
	}
	return s.issues[n-1]
}

func (s *Server) file(t ticket.Ticket) *issue {
	i := &issue{Ticket: t, number: len(s.issues) + 1, updated: t.Created}
	s.issues = append(s.issues, i)
	s.idOf(t.Reporter)
	return i
}

// Load adds a history in its order of filing, and gives the tickets' new ids. Ghosts come between
// them, at one place enough to fill two pages.
func (s *Server) Load(history []ticket.Ticket) (ids []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for n, t := range history {
		for range map[bool]int{true: 1}[n%7 == 0] + map[bool]int{true: 230}[n == 50] {
			s.file(ticket.Ticket{Title: "ghost", Created: t.Created, Status: ticket.Open}).ghost = true
		}
		i := s.file(t)
		for h, hop := range t.Route {
			s.idOf(hop.Expert)
			if i.holder = cmp.Or(i.holder, map[bool]string{true: hop.Expert}[h == 0 && hop.At.Equal(t.Created) && s.Kind != "github"]); i.holder != hop.Expert {
				i.add(entry{kind: assigned, at: hop.At, by: "dispatcher", to: hop.Expert})
			}
			if hop.Note != "" {
				i.add(entry{kind: commented, at: cmp.Or(hop.NoteAt, hop.At), by: hop.Expert, text: hop.Note})
			}
		}
		if s.idOf(t.Resolver); t.Status != ticket.Open {
			s.end(i, t.Resolved)
		}
		ids = append(ids, s.id(i))
	}
	return ids
}

func (s *Server) end(i *issue, at time.Time) {
	if i.Resolved = at; i.Resolution != "" && s.Kind != "servicenow" {
		i.add(entry{kind: commented, at: at, by: i.Resolver, text: i.Resolution})
	}
	i.add(entry{kind: moved, at: at, by: i.Resolver})
}

// File adds a new ticket, which holder has from the start unless that is empty.
func (s *Server) File(title, holder string) (id string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i := s.file(ticket.Ticket{Title: title, Reporter: "kim", Created: s.now(), Status: ticket.Open})
	if s.idOf(holder); s.Kind == "github" && holder != "" {
		i.add(entry{kind: assigned, at: i.Created, by: "kim", to: holder})
	}
	i.holder, i.unindexed = holder, 1
	return s.id(i)
}

// edit is a person's change. It comes two seconds after whatever came before.
func (s *Server) edit(id string, change func(*issue)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.ahead += 2 * time.Second
	i := s.find(id)
	change(i)
	i.unindexed = 1
}

// Assign has a dispatcher give a ticket to someone, or to nobody.
func (s *Server) Assign(id, to string) {
	s.edit(id, func(i *issue) { s.idOf(to); i.add(entry{kind: assigned, at: s.now(), by: "dispatcher", to: to}) })
}

// Comment has someone write on a ticket.
func (s *Server) Comment(id, by, text string) {
	s.edit(id, func(i *issue) { s.idOf(by); i.add(entry{kind: commented, at: s.now(), by: by, text: text}) })
}

// Resolve has the holder close a ticket.
func (s *Server) Resolve(id, resolution string) {
	s.edit(id, func(i *issue) {
		i.Status, i.Resolver, i.Resolution = ticket.Closed, i.holder, resolution
		s.end(i, s.now())
	})
}

// Delete removes a ticket, which shifts all that follow it in a list.
func (s *Server) Delete(id string) { s.edit(id, func(i *issue) { i.deleted = true }) }

// Written is the state of a ticket, with what the [Robot] has done to it.
type Written struct {
	Holder string
	// Assignments counts the requests that gave it to someone, even to the one who had it.
	Assignments int
	Notes       []string
	// Public says that the customer can see one of the notes, although the tracker has internal ones.
	Public bool
}

// Written tells what has become of a ticket.
func (s *Server) Written(id string) Written {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i := s.find(id)
	w := Written{Holder: i.holder}
	for _, e := range i.log {
		if e.by == Robot && e.kind == commented {
			w.Notes, w.Public = append(w.Notes, e.text), w.Public || e.public
		} else if e.by == Robot && e.to != "" {
			w.Assignments++
		}
	}
	return w
}

// write makes a change of the robot's, or drops it.
func (s *Server) write(i *issue, e entry) {
	if e.at, e.by = s.now(), Robot; !s.faults.Drops && !s.faults.ReadOnly {
		i.add(e)
		i.unindexed = 1
	}
}
