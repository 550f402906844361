package tracker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// NoteMark begins the note that firsthop leaves, so that it is left only once and never learned from.
const NoteMark = "Routed by firsthop"

// Issue is a ticket in a live tracker.
type Issue struct {
	ticket.Ticket
	// Err is set if the record could not be read. Only its ID is then known.
	Err error
	// Key is what the tracker's API calls it, where that is not the ID.
	Key     string
	Updated time.Time
	// Holder has it now. Busy says that a person has it, whichever kind of expert is routed to.
	Holder string
	Busy   bool
	// Ours says that the connection's own account changed the holder last.
	Ours bool
	// Since then, someone has Touched it, by a note or a change of state, or the holder has Worked on it.
	Touched, Worked bool
	// Noted says that it has firsthop's note.
	Noted bool
}

// Trace is what a tracker's log says beyond a [Row].
type Trace struct {
	// Handed is when the holder last changed, and Ours whether the connection's own account did it.
	Handed time.Time
	Ours   bool
	// Moved is when the state last changed.
	Moved time.Time
}

// Mapping says how a connection reads its tracker's records.
type Mapping struct {
	Kind  Kind
	Hints Hints
}

// Issue reads a row by the rules that read a file of such rows.
func (m Mapping) Issue(id string, row Row, trace Trace) *Issue {
	all := len(row.Notes)
	row.Notes = slices.DeleteFunc(row.Notes, func(n Note) bool { return IsOwnNote(n.Text) })
	record, err := row.record(m.Hints)
	if err != nil {
		return &Issue{ID: id, Err: fmt.Errorf("cannot read %s: %w", id, err)}
	}
	kind := cmp.Or(m.Kind, Person)
	issue := &Issue{
		Ticket: record.Finish(kind), Updated: record.Updated, Holder: record.Holder(kind), Busy: record.Person != "",
		Ours: trace.Ours, Noted: len(row.Notes) < all,
	}
	// An assignment may itself move the state, in the same instant.
	issue.Worked = trace.Moved.After(trace.Handed) || kind == Group && issue.Busy
	issue.Touched = issue.Worked
	for _, note := range record.Notes {
		if !note.At.Before(trace.Handed) {
			issue.Touched, issue.Worked = true, issue.Worked || note.Author == record.Person && issue.Busy
		}
	}
	return issue
}

// IsOwnNote reports whether a note starts with [NoteMark], behind whatever marks it as plain text.
func IsOwnNote(text string) bool {
	return strings.Contains(text[:min(len(text), len(NoteMark)+len("{noformat}\r\n"))], NoteMark)
}

// Candidate is one of a tracker's users or groups, with all that they may be called.
type Candidate struct {
	Account string
	Names   []string
}

// Search is the part of an expert's name to look for: all but the end of an id that tells namesakes apart.
func Search(expert string) string {
	if name, end, found := strings.Cut(expert, " ("); found && len(end) == len("123456)") {
		return name
	}
	return expert
}

// Pick gives the account of the one candidate who has an expert's name. Trackers search loosely, so
// what they found may hold none or several.
func Pick(expert string, candidates []Candidate) (string, error) {
	var accounts []string
	for _, c := range candidates {
		end := " (" + c.Account[max(0, len(c.Account)-6):] + ")"
		if slices.ContainsFunc(c.Names, func(name string) bool { return strings.EqualFold(name, expert) || strings.EqualFold(name+end, expert) }) {
			accounts = append(accounts, c.Account)
		}
	}
	if len(accounts) != 1 {
		return "", ErrNoAccount
	}
	return accounts[0], nil
}
