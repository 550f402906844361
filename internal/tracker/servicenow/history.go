package servicenow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
)

// history is the audit and journal rows of some records, by their sys_id.
type history struct{ changes, notes map[string][]jsontree.Value }

func (c *Client) history(ctx context.Context, records []jsontree.Value) (history, error) {
	h := history{map[string][]jsontree.Value{}, map[string][]jsontree.Value{}}
	if c.SkipHistory {
		return h, nil
	}
	keys := make([]string, len(records))
	for i, record := range records {
		keys[i] = stored(record, "sys_id")
	}
	changes, err := c.among(ctx, "sys_audit", "documentkey", keys,
		"^fieldnameINassigned_to,assignment_group,state^ORDERBYsys_created_on^ORDERBYrecord_checkpoint^ORDERBYsys_id", "fieldname,oldvalue,newvalue,user,sys_created_on")
	if err != nil {
		return h, err
	}
	notes, err := c.among(ctx, "sys_journal_field", "element_id", keys,
		"^elementINwork_notes,comments^ORDERBYsys_created_on^ORDERBYsys_id", "value,sys_created_by,sys_created_on")
	if err != nil {
		return h, err
	}
	parties, logins := map[string][]string{}, []string{}
	for _, change := range changes {
		key, field := change.Get("documentkey").Text(), change.Get("fieldname").Text()
		h.changes[key], parties[field] = append(h.changes[key], change), append(parties[field], change.Get("oldvalue").Text(), change.Get("newvalue").Text())
	}
	for _, note := range notes {
		key := note.Get("element_id").Text()
		h.notes[key], logins = append(h.notes[key], note), append(logins, note.Get("sys_created_by").Text())
	}
	holder, table := c.holder()
	if err := c.learnNames(ctx, table, "sys_id", parties[holder]); err != nil {
		return h, err
	}
	return h, c.learnNames(ctx, "sys_user", "user_name", logins)
}

// learnNames looks up the users or groups that the history knows only by an id or a login.
func (c *Client) learnNames(ctx context.Context, table, field string, values []string) error {
	slices.Sort(values)
	unknown := slices.DeleteFunc(slices.Compact(values), func(value string) bool {
		_, known := c.names.Load([2]string{field, strings.ToLower(value)})
		return known || !isLiteral(value) || strings.Contains(value, ",")
	})
	found, err := c.among(ctx, table, field, unknown, "", "name")
	if err != nil {
		return err
	}
	for _, row := range found {
		c.names.Store([2]string{field, strings.ToLower(row.Get(field).Text())}, row.Get("name").Text())
	}
	for _, value := range unknown { // such as "system", or someone deleted
		c.names.LoadOrStore([2]string{field, strings.ToLower(value)}, "")
	}
	return nil
}

func (c *Client) name(field, value string) string {
	found, _ := c.names.Load([2]string{field, strings.ToLower(value)})
	name, _ := found.(string)
	return name
}

// complete joins records with their history.
func (c *Client) complete(ctx context.Context, records []jsontree.Value) (issues []*tracker.Issue, err error) {
	self, err := c.self(ctx)
	if err != nil {
		return nil, err
	}
	h, err := c.history(ctx, records)
	if err != nil {
		return nil, err
	}
	holder, _ := c.holder()
	for _, record := range records {
		row, key := Row(record), stored(record, "sys_id")
		// A displayed journal has its times in the account's zone and spelling. Who closed a record is often a robot.
		row.Cells = slices.DeleteFunc(row.Cells, func(cell tracker.Cell) bool {
			return slices.Contains([]string{"work_notes", "comments", "comments_and_work_notes", "closed_by"}, cell.Name)
		})
		var trace tracker.Trace
		var current *string
		for _, change := range h.changes[key] {
			at, from, to := dates.Lenient(change.Get("sys_created_on").Text()), change.Get("oldvalue").Text(), change.Get("newvalue").Text()
			switch change.Get("fieldname").Text() {
			case holder:
				row.Changes = append(row.Changes, tracker.Change{Kind: cmp.Or(c.Mapping.Kind, tracker.Person), At: at, From: from, To: to})
				row.Accounts = append(row.Accounts, tracker.Account{ID: from, Name: c.name("sys_id", from)}, tracker.Account{ID: to, Name: c.name("sys_id", to)})
				trace.Handed, trace.Ours = at, strings.EqualFold(change.Get("user").Text(), self)
				if !at.Before(dates.Lenient(stored(record, "sys_updated_on"))) { // the record was read first, and may be behind
					current = &to
				}
			case "state", "assignment_group", "assigned_to":
				trace.Moved = at
			}
		}
		if current != nil && *current != stored(record, holder) {
			row.Set(holder, *current)
		}
		for _, note := range h.notes[key] {
			login := note.Get("sys_created_by").Text()
			row.Notes = append(row.Notes, tracker.Note{
				At: dates.Lenient(note.Get("sys_created_on").Text()), Author: cmp.Or(c.name("user_name", login), login), Text: note.Get("value").Text(),
			})
		}
		issue := c.Mapping.Issue(stored(record, "number"), row, trace)
		issue.Key, issue.Noted = key, issue.Noted || strings.Contains(record.Get("work_notes.display_value").Text(), "\n"+tracker.NoteMark)
		issues = append(issues, issue)
	}
	return issues, nil
}
