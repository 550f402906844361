package dispatch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"github.com/teambition/rrule-go"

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
	events, err := decodeEvents(team.team.Rota)
	if err != nil {
		return nil, invalid("the rota is not an iCalendar file: %v", err)
	}
	moved := map[string][]ical.Prop{} // by UID, the occurrences that another event replaces
	for _, event := range events {
		uid := text(event, ical.PropUID)
		moved[uid] = append(moved[uid], event.Props.Values(ical.PropRecurrenceID)...)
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
		events, _ := decodeEvents(team.team.Rota) // NewSetup has read it
		for _, event := range events {
			spans, _ := occurrences(event, nil, time.UTC, span{now, now.AddDate(1, 0, 0)})
			if len(spans) > 0 && len(namedIn(event, team.members)) == 0 {
				return invalid("the rota's event %q names no member of team %s; add the member, or an alias", text(event, ical.PropSummary), name)
			}
		}
	}
	return nil
}

func decodeEvents(calendar string) (events []ical.Event, err error) {
	defer func() { // the decoder indexes past the end of a line that stops inside a parameter
		if recover() != nil {
			err = errors.New("a line is cut short")
		}
	}()
	decoded, err := ical.NewDecoder(strings.NewReader(strings.TrimLeft(calendar, "\ufeff \r\n"))).Decode()
	if err != nil {
		return nil, err
	}
	return decoded.Events(), nil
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
	summary := phrase.Words(text(event, ical.PropSummary))
	var named []*entry
	best := 1
	for _, member := range members {
		score := 0
		for _, name := range append([]string{member.Name}, member.Aliases...) {
			if slices.Contains(attendees, Key(name)) {
				score = MaxName
			} else if phrase.Contains(summary, name) {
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

// occurrences lists the times at which an event takes place within a window.
func occurrences(event ical.Event, moved []ical.Prop, zone *time.Location, window span) ([]span, error) {
	start, errStart := event.DateTimeStart(zone)
	end, errEnd := event.DateTimeEnd(zone)
	options, errRule := event.Props.RecurrenceRule()
	added, errAdded := dates(event.Props.Values(ical.PropRecurrenceDates), zone)
	if event.Props.Get(ical.PropRecurrenceID) != nil {
		moved = nil
	}
	dropped, errDropped := dates(slices.Concat(event.Props.Values(ical.PropExceptionDates), moved), zone)
	if err := errors.Join(errStart, errEnd, errRule, errAdded, errDropped); err != nil {
		return nil, err
	}
	if start.Year() < 1970 || end.Before(start) {
		return nil, errors.New("it needs a start, and an end that is later")
	}
	starts := append(added, start)
	if options != nil {
		if options.Freq > rrule.DAILY && (options.Freq != rrule.HOURLY || len(options.Byhour) > 0) || len(options.Byminute)+len(options.Bysecond) > 1 {
			return nil, fmt.Errorf("it repeats too finely for a rota (%s)", options.RRuleString())
		}
		options.Dtstart = start
		rule, err := rrule.NewRRule(*options)
		if err != nil {
			return nil, err
		}
		starts = append(starts, rule.Between(window.from.Add(start.Sub(end)-time.Hour), window.to, true)...)
	}
	// Lengths are on the wall clock, so that handovers stay put when the clocks change.
	length := int(wall(end.In(start.Location())).Sub(wall(start)).Seconds())
	var spans []span
	for _, from := range starts {
		to := time.Date(from.Year(), from.Month(), from.Day(), from.Hour(), from.Minute(), from.Second()+length, 0, from.Location())
		if to.After(window.from) && from.Before(window.to) && !slices.ContainsFunc(dropped, from.Equal) {
			spans = append(spans, span{from, to})
		}
	}
	return spans, nil
}

func wall(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

func dates(props []ical.Prop, zone *time.Location) ([]time.Time, error) {
	var all []time.Time
	for _, prop := range props {
		for value := range strings.SplitSeq(prop.Value, ",") {
			prop.Value = value
			date, err := prop.DateTime(zone)
			if err != nil {
				return nil, err
			}
			all = append(all, date)
		}
	}
	return all, nil
}

func text(event ical.Event, name string) string {
	if prop := event.Props.Get(name); prop != nil {
		return prop.Value
	}
	return ""
}
