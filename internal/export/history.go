package export

import (
	"cmp"
	"slices"

	"github.com/firsthop/firsthop/internal/tracker"
)

// joinHistories merges the held rows, where some come from an audit, metric or event file.
func (m *merger) joinHistories() (tickets []entry) {
	ids, hasList := map[string]string{}, false
	for i := range m.held {
		if e := &m.held[i]; !e.Event {
			ids[e.ID], ids[e.Alias], hasList = e.ID, e.ID, true
		}
	}
	delete(ids, "")
	var groups [][]entry
	places := map[string]int{}
	for _, e := range m.held {
		id, listed := ids[e.ID]
		if e.Event && hasList && !listed {
			e.table.file.Rows--
			e.table.file.skip("history of a ticket that no list has", e.table.unit, e.place)
			continue
		}
		id = cmp.Or(id, e.ID)
		place, found := places[id]
		if !found || id == "" && !e.Event {
			place, places[id], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[place] = append(groups[place], e)
	}
	for _, group := range groups {
		tickets = append(tickets, m.mergeAll(group)...)
	}
	nameBareIDs(tickets)
	return tickets
}

// nameBareIDs gives names to the ids of an audit file. The id of a ticket's last change is that of its
// present holder, whom the list names. Where exports of different days disagree, the majority wins.
func nameBareIDs(tickets []entry) {
	votes, names := map[[2]string]int{}, map[string]string{}
	for i := range tickets {
		for _, kind := range [...]tracker.Kind{tracker.Person, tracker.Group} {
			id, name := lastAssigned(&tickets[i].Record, kind), tickets[i].Holder(kind)
			if tracker.IsBareID(id) && name != "" {
				if votes[[2]string{id, name}]++; votes[[2]string{id, name}] > votes[[2]string{id, names[id]}] {
					names[id] = name
				}
			}
		}
	}
	for _, e := range tickets {
		for i, change := range e.Changes {
			e.Changes[i].From, e.Changes[i].To = cmp.Or(names[change.From], change.From), cmp.Or(names[change.To], change.To)
		}
	}
}

func lastAssigned(r *tracker.Record, kind tracker.Kind) string {
	for _, change := range slices.Backward(r.Changes) {
		if change.Kind == kind {
			return change.To
		}
	}
	return ""
}
