package dispatch

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"github.com/teambition/rrule-go"
)

// rotaEvents reads a team's calendar. Outlook names zones in its own way, so the team's time zone
// stands in for one name that is not IANA's.
func rotaEvents(team *Team) ([]ical.Event, error) {
	events, err := decodeEvents(team.Rota)
	if err != nil {
		return nil, invalid("the rota is not an iCalendar file: %v", err)
	}
	meant, foreign := map[string]string{}, 0
	for _, event := range events {
		for _, prop := range slices.Concat(slices.Collect(maps.Values(event.Props))...) {
			name := prop.Params.Get(ical.ParamTimezoneID)
			if name != "" && meant[name] == "" {
				meant[name] = name
				if _, err := time.LoadLocation(name); err != nil {
					meant[name], foreign = team.TimeZone, foreign+1
				}
			}
			if foreign > 1 || foreign == 1 && team.TimeZone == "" {
				return nil, invalid("the rota's time zone %q is unknown; the team's time_zone, such as Europe/Paris, can stand in for one such zone", name)
			} else if name != "" {
				prop.Params.Set(ical.ParamTimezoneID, meant[name])
			}
		}
	}
	return events, nil
}

func decodeEvents(calendar string) (events []ical.Event, err error) {
	defer func() { // the decoder indexes past the end of a line that stops inside a parameter
		if recover() != nil {
			err = errors.New("a line is cut short")
		}
	}()
	decoder := ical.NewDecoder(strings.NewReader(tidy(calendar)))
	for read := 0; ; read++ { // a file may hold several calendars
		decoded, err := decoder.Decode()
		switch {
		case err == nil:
			events = append(events, decoded.Events()...)
		case !errors.Is(err, io.EOF):
			return nil, err
		case read == 0 || !strings.HasSuffix(Key(calendar), "end:vcalendar"):
			return nil, errors.New("it does not end with END:VCALENDAR")
		default:
			return events, nil
		}
	}
}

// Unfold joins the lines that a calendar has broken for length, and ends each with "\n".
func Unfold(calendar string) string {
	calendar = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(calendar)
	return strings.NewReplacer("\n ", "", "\n\t", "").Replace(calendar)
}

// tidy takes out the stray spaces of a file that was edited by hand.
func tidy(calendar string) string {
	lines := strings.Split(Unfold(strings.TrimLeft(calendar, "\ufeff \r\n")), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, "\n") + "\n"
}

// recurrence reads an event's rule, if it has one. An end without a zone is in the event's own,
// and one without a time includes its day.
func recurrence(event ical.Event, zone *time.Location) (*rrule.ROption, error) {
	rule := text(event, ical.PropRecurrenceRule)
	if rule == "" {
		return nil, nil
	}
	options, err := rrule.StrToROptionInLocation(rule, zone)
	if err == nil && slices.Contains(strings.Split(rule, ";"), "UNTIL="+options.Until.Format(rrule.DateFormat)) {
		options.Until = options.Until.AddDate(0, 0, 1).Add(-time.Second)
	}
	return options, err
}

// occurrences lists the times at which an event takes place within a window.
func occurrences(event ical.Event, moved []ical.Prop, zone *time.Location, window span) ([]span, error) {
	start, errStart := event.DateTimeStart(zone)
	end, errEnd := event.DateTimeEnd(zone)
	options, errRule := recurrence(event, start.Location())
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
	starts := append([]time.Time{start}, added...)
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
		return lineBreaks.Replace(prop.Value)
	}
	return ""
}

// lineBreaks keeps the letter of an escape from joining the name after it.
var lineBreaks = strings.NewReplacer(`\\`, `\`, `\n`, " ", `\N`, " ")
