package tracker

import (
	"cmp"
	"slices"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// Replay joins the rows that a log or a history holds for one ticket, given in file order.
// The inputs come from the first row, as later rows show what triage made of them.
// How the ticket ended comes from the last.
func Replay(rows []Record) Record {
	slices.SortStableFunc(rows, func(a, b Record) int {
		if a.Event || b.Event {
			return a.moment().Compare(b.moment())
		}
		return cmp.Or(cmp.Compare(a.Sequence, b.Sequence), a.moment().Compare(b.moment()))
	})
	whole := Record{Event: true}
	var shown []Change // the holders that the snapshots show
	var endedAt time.Time
	for i := range rows {
		row, at := &rows[i], rows[i].moment()
		if i > 0 && row.Updated.IsZero() && at.Equal(rows[0].Created) { // the rows have only the ticket's date
			at = time.Time{}
		}
		whole.takeFiling(row)
		whole.Changes = append(whole.Changes, row.Changes...)
		handedOn := !row.Event && !whole.Event && (row.Person != whole.Person || row.Group != whole.Group)
		if row.Status != "" && (whole.Status == "" || whole.Status == ticket.Open || handedOn) {
			endedAt = at
		}
		if !row.Event || whole.Event {
			whole.Status = cmp.Or(row.Status, whole.Status)
		}
		if !row.Event {
			shown = append(shown, Change{Person, at, "", row.Person}, Change{Group, at, "", row.Group})
			whole.Event, whole.Person, whole.Group, whole.ResolvedBy = false, row.Person, row.Group, row.ResolvedBy
			whole.Route, whole.Resolved, whole.Resolution = row.Route, row.Resolved, row.Resolution
		}
	}
	whole.Resolved = cmp.Or(whole.Resolved, endedAt)
	whole.takeNotes(rows)
	if !whole.Event && slices.ContainsFunc(rows, func(r Record) bool { return r.Event }) {
		whole.preferList(rows)
	} else if len(whole.Changes) == 0 {
		whole.Changes = shown
	}
	return whole
}

// takeNotes keeps each note once, as snapshots repeat them. What an earlier expert wrote as a resolution is a note.
func (r *Record) takeNotes(rows []Record) {
	noted := map[Note]bool{}
	for i := range rows {
		notes := slices.Clip(rows[i].Notes)
		if rows[i].Resolution != r.Resolution {
			notes = append(notes, Note{Text: rows[i].Resolution})
		}
		for _, note := range notes {
			if noted[note] {
				continue
			}
			if noted[note] = true; note.At.IsZero() {
				note.At, note.Author = rows[i].Updated, cmp.Or(note.Author, rows[i].Person)
			}
			r.Notes = append(r.Notes, note)
		}
	}
}

// moment is when the row was true.
func (r *Record) moment() time.Time { return cmp.Or(r.Updated, r.Created) }

func (r *Record) takeFiling(row *Record) {
	if r.Created.IsZero() {
		r.Created = cmp.Or(row.Created, row.Updated)
	}
	if r.Title == "" && r.Description == "" && r.Type == "" && r.Fields == nil {
		r.Type, r.Fields = row.Type, row.Fields
	}
	r.ID, r.Reporter = cmp.Or(r.ID, row.ID), cmp.Or(r.Reporter, row.Reporter)
	r.Title, r.Description = cmp.Or(r.Title, row.Title), cmp.Or(r.Description, row.Description)
}

// preferList takes the id and the filing time from a list's row, which knows them better than its history does.
func (r *Record) preferList(rows []Record) {
	list := rows[slices.IndexFunc(rows, func(row Record) bool { return !row.Event })]
	r.ID, r.Created = list.ID, cmp.Or(list.Created, r.Created)
}
