package tracker

import (
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/tracker/dates"
)

// splitNotes reads a cell of comments: Jira's "date;author;text", a ServiceNow journal, or plain text.
func splitNotes(cell string, style dates.Style) []Note {
	if when, rest, found := strings.Cut(cell, ";"); found {
		author, text, found := strings.Cut(rest, ";")
		if at, err := style.Parse(when); found && err == nil {
			return []Note{{at, author, text}}
		}
	}
	notes, start, end := []Note{{}}, 0, 0
	for line := range strings.Lines(cell) {
		end += len(line)
		if entry, found := journalEntry(line, style); found {
			notes, start = append(notes, entry), end
		}
		notes[len(notes)-1].Text = cell[start:end]
	}
	slices.Reverse(notes) // a journal has its newest entry first
	return notes
}

// journalEntry reads a line such as "2026-02-28 13:17:01 - Ana Diaz (Work notes)".
func journalEntry(line string, style dates.Style) (Note, bool) {
	when, rest, found := strings.Cut(strings.TrimSpace(line), " - ")
	author, _, labelled := strings.CutLast(rest, " (")
	if !found || !labelled || !strings.HasSuffix(rest, ")") {
		return Note{}, false
	}
	at, err := style.Parse(when)
	return Note{At: at, Author: author}, err == nil
}
