package export

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/ticket"
)

// entry is a record with where it came from.
type entry struct {
	tracker.Record
	table *table
	place int
}

// merger makes one ticket of all the rows that have one id.
type merger struct {
	*reader
	// repeats counts the rows of each id that has several, and waiting holds them until the last has come.
	repeats map[uint64]int
	waiting map[string][]entry
	// held has every row instead where there is a history, which may know a ticket by another id.
	held       []entry
	hasHistory bool
	unnamed    int
	out        []ticket.Ticket
}

func (r *reader) newMerger(tables []*table) *merger {
	m := &merger{reader: r, repeats: map[uint64]int{}, waiting: map[string][]entry{}}
	var ids []uint64
	for _, t := range tables {
		ids, t.ids, m.hasHistory = append(ids, t.ids...), nil, m.hasHistory || t.events
	}
	slices.Sort(ids)
	for i := 1; i < len(ids); i++ {
		if ids[i] == ids[i-1] {
			m.repeats[ids[i]] = max(m.repeats[ids[i]], 1) + 1
		}
	}
	return m
}

func (m *merger) add(batch []entry) error {
	m.out = slices.Grow(m.out, len(batch))
	for i := range batch {
		e := &batch[i]
		rows := m.repeats[maphash.String(m.seed, e.ID)]
		switch {
		case e.isBlank():
			e.table.file.Rows--
			e.table.file.skip("no id, text or expert", e.table.unit, e.place)
		case m.hasHistory:
			m.held = append(m.held, *e)
		case rows == 0:
			m.emit(merge(batch[i : i+1]))
		case len(m.waiting[e.ID])+1 < rows:
			m.waiting[e.ID] = append(m.waiting[e.ID], *e)
		default:
			m.emit(m.mergeAll(append(m.waiting[e.ID], *e))...)
			delete(m.waiting, e.ID)
		}
	}
	return m.flush()
}

func (e *entry) isBlank() bool {
	return !e.table.native && !e.Event && cmp.Or(e.ID, e.Title, e.Description, e.Type, e.Person, e.Group) == ""
}

func (m *merger) finish() error {
	if len(m.waiting) > 0 {
		return fmt.Errorf("a file has changed while it was read: %d tickets lost rows", len(m.waiting))
	}
	m.emit(m.joinHistories()...)
	return m.flush()
}

func (m *merger) flush() error {
	out := m.out
	if m.out = nil; len(out) == 0 {
		return nil
	}
	return m.use(out)
}

func (m *merger) emit(entries ...entry) {
	for i := range entries {
		e := &entries[i]
		t := e.Ticket
		if !e.table.native {
			t = e.Finish(m.account.Expert)
			m.tally.addHolders(e)
		}
		if t.ID == "" && !e.table.native {
			m.unnamed++
			t.ID = fmt.Sprintf(rowID, m.unnamed, crc32.ChecksumIEEE([]byte(t.Title+t.Description))>>8)
		}
		m.tally.add(&t)
		m.out = append(m.out, t)
	}
}

// mergeAll gives the tickets that have one id. There are several where two projects number their tickets alike.
func (m *merger) mergeAll(rows []entry) (tickets []entry) {
	type identity struct {
		title string
		filed int64
	}
	var groups [][]entry
	seen := map[identity]int{}
	for _, e := range rows {
		byTitle, byDate := identity{title: cmp.Or(e.Title, e.Description)}, identity{filed: e.Created.Unix() / 60}
		group, found := seen[byTitle]
		if !found && !e.Created.IsZero() {
			group, found = seen[byDate]
		}
		if !found && (len(groups) == 0 || !e.mayBe(&groups[0][0])) {
			group, groups = len(groups), append(groups, nil)
		}
		groups[group], seen[byTitle], seen[byDate] = append(groups[group], e), group, group
	}
	for i, group := range groups {
		tickets = append(tickets, merge(group))
		if m.account.Merged += len(group) - 1; i > 0 {
			tickets[i].ID += "~" + strconv.Itoa(i+1)
			m.account.SharedIDs++
		}
	}
	return tickets
}

// mayBe reports whether two rows that share neither text nor date can still be of one ticket.
func (e *entry) mayBe(other *entry) bool {
	switch {
	case e.Event || other.Event || e.table.log || e.Title+e.Description == "" || other.Title+other.Description == "":
		return true
	case e.Created.IsZero() || other.Created.IsZero():
		return e.table != other.table || !e.Updated.IsZero()
	}
	return false
}

// merge replays a log or a history. Of overlapping exports it takes the newest state.
func merge(rows []entry) entry {
	var states, steps []entry
	perHop := isRowPerHop(rows)
	for _, e := range rows {
		switch {
		case e.Event || e.table.log || perHop && e.Updated.IsZero():
			steps = append(steps, e)
		case len(rows) > 1:
			states = append(states, e)
		default:
			return e
		}
	}
	if len(states) > 0 {
		state := newest(states)
		if len(steps) == 0 || state.table.native {
			return state
		}
		steps = append(steps, state)
	}
	records := make([]tracker.Record, len(steps))
	for i := range steps {
		records[i] = steps[i].Record
	}
	whole := steps[len(steps)-1]
	whole.Record = tracker.Replay(records)
	return whole
}

// isRowPerHop reports whether one table has the ticket with different experts.
func isRowPerHop(rows []entry) bool {
	return rows[0].table == rows[len(rows)-1].table && slices.ContainsFunc(rows, func(e entry) bool {
		return e.Person != rows[0].Person || e.Group != rows[0].Group
	})
}

// newest goes by the time of update or, without one, by how far the ticket has come. A tie goes to the later row.
// It keeps the columns that only an older export had.
func newest(states []entry) entry {
	progress := func(e *entry) int {
		if e.Status == ticket.Closed || e.Status == ticket.Cancelled || e.IsResolved() {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(states, func(a, b entry) int {
		if !a.Updated.IsZero() && !b.Updated.IsZero() && !a.Updated.Equal(b.Updated) {
			return a.Updated.Compare(b.Updated)
		}
		return cmp.Or(a.Sequence-b.Sequence, progress(&a)-progress(&b), a.ResolvedAt().Compare(b.ResolvedAt()), len(a.Route)-len(b.Route))
	})
	last := states[len(states)-1]
	for _, older := range slices.Backward(states) {
		if last.table.native || older.table == last.table {
			continue
		}
		last.Title, last.Description = cmp.Or(last.Title, older.Title), cmp.Or(last.Description, older.Description)
		last.Created = cmp.Or(last.Created, older.Created)
		if len(last.Changes) == 0 {
			last.Changes = older.Changes
		}
	}
	return last
}
