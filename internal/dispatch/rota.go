package dispatch

import (
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"github.com/firsthop/firsthop/internal/phrase"
)

// RotaDays is how far ahead a [Setup] works out who is on call.
const RotaDays = 14

// turn is one person's time on call.
type turn struct {
	span
	who *entry
}

// readRota lists the turns of a team's calendar that touch the coming days.
func readRota(team *entry, now time.Time) ([]turn, error) {
	zone, err := zoneNamed(team.team.TimeZone)
	if err != nil {
		return nil, err
	}
	events, err := rotaEvents(team.team)
	if err != nil {
		return nil, err
	}
	moved, series := map[string]moments{}, 0 // by UID, the occurrences that another event replaces
	for _, event := range events {
		if series += len(event.Props.Values(ical.PropRecurrenceRule)); series > maxSeries {
			return nil, invalid("the rota has more than %d repeating events", maxSeries)
		}
		uid := text(event, ical.PropUID)
		if moved[uid] == nil {
			moved[uid] = moments{}
		}
		if err := moved[uid].add(event.Props.Values(ical.PropRecurrenceID), zone); err != nil {
			return nil, invalid("the rota's event %q: %v", text(event, ical.PropSummary), err)
		}
	}
	var turns []turn
	for _, event := range events {
		if strings.EqualFold(text(event, ical.PropStatus), string(ical.EventCancelled)) {
			continue
		}
		spans, err := occurrences(event, moved[text(event, ical.PropUID)], zone, span{now.AddDate(0, 0, -1), now.AddDate(0, 0, RotaDays)})
		if err != nil {
			return nil, invalid("the rota's event %q: %v", text(event, ical.PropSummary), err)
		}
		if len(spans) == 0 {
			continue
		}
		for _, who := range namedIn(event, team.members) {
			for _, s := range spans {
				turns = append(turns, turn{s, who})
			}
		}
	}
	return turns, nil
}

// CheckRotas refuses a rota with an event that names no member, unless that event is over.
// It is stricter than [NewSetup], which must take a stored roster after a member has gone.
func (d *Directory) CheckRotas(teams []string, now time.Time) error {
	for _, name := range teams {
		team := d.entries[Key(name)]
		events, _ := rotaEvents(team.team) // NewSetup has read it
		for _, event := range events {
			if len(namedIn(event, team.members)) > 0 {
				continue
			}
			if spans, _ := occurrences(event, nil, time.UTC, span{now, now.AddDate(1, 0, 0)}); len(spans) > 0 {
				return invalid("the rota's event %q names no member of team %s; add the member, or an alias", text(event, ical.PropSummary), name)
			}
		}
	}
	return nil
}

// namedIn finds the members among an event's attendees or, failing that, in its summary.
// The longest name wins there, so that "Ana Lopez" does not also put Ana on call.
func namedIn(event ical.Event, members []*entry) []*entry {
	var attendees []string
	for _, prop := range event.Props.Values(ical.PropAttendee) {
		address := strings.TrimPrefix(Key(prop.Value), "mailto:")
		account, _, _ := strings.Cut(address, "@")
		attendees = append(attendees, address, account, Key(prop.Params.Get(ical.ParamCommonName)))
	}
	summary := newWording(text(event, ical.PropSummary))
	var named []*entry
	best := 1
	for _, member := range members {
		score := 0
		for _, name := range append([]string{member.Name}, member.Aliases...) {
			if slices.Contains(attendees, Key(name)) {
				score = MaxName
			} else if summary.holds(name) {
				score = max(score, len(phrase.Words(name)))
			}
		}
		if score > best {
			named, best = nil, score
		}
		if score == best {
			named = append(named, member)
		}
	}
	return named
}
