package dispatch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
	"github.com/teambition/rrule-go"
)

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
func occurrences(event ical.Event, moved moments, zone *time.Location, window span) ([]span, error) {
	start, errStart := event.DateTimeStart(zone)
	end, errEnd := event.DateTimeEnd(zone)
	options, errRule := recurrence(event, start.Location())
	starts, dropped := moments{start.Unix(): start}, moments{}
	if event.Props.Get(ical.PropRecurrenceID) != nil {
		moved = nil
	}
	errAdded, errDropped := starts.add(event.Props.Values(ical.PropRecurrenceDates), zone), dropped.add(event.Props.Values(ical.PropExceptionDates), zone)
	if err := errors.Join(errStart, errEnd, errRule, errAdded, errDropped); err != nil {
		return nil, err
	}
	if start.Year() < 1970 || end.Before(start) {
		return nil, errors.New("it needs a start, and an end that is later")
	}
	if options != nil {
		options.Dtstart = start
		repeated, err := repeats(*options, span{window.from.Add(start.Sub(end) - time.Hour), window.to})
		if err != nil {
			return nil, err
		}
		for _, from := range repeated {
			starts[from.Unix()] = from
		}
	}
	// Lengths are on the wall clock, so that handovers stay put when the clocks change.
	length := int(wall(end.In(start.Location())).Sub(wall(start)).Seconds())
	var spans []span
	for key, from := range starts {
		to := time.Date(from.Year(), from.Month(), from.Day(), from.Hour(), from.Minute(), from.Second()+length, 0, from.Location())
		if to.After(window.from) && from.Before(window.to) && dropped[key].IsZero() && moved[key].IsZero() {
			spans = append(spans, span{from, to})
		}
	}
	return spans, nil
}

func wall(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// moments is a set of times, by their seconds since 1970.
type moments map[int64]time.Time

func (m moments) add(props []ical.Prop, zone *time.Location) error {
	for _, prop := range props {
		for value := range strings.SplitSeq(prop.Value, ",") {
			prop.Value = value
			date, err := prop.DateTime(zone)
			if err != nil {
				return err
			}
			m[date.Unix()] = date
		}
	}
	return nil
}

// repeats lists a rule's starts within a window. The library steps through every repeat from the
// first, and looks for the next until the year 9999, so it is kept from rules that would take it minutes.
func repeats(options rrule.ROption, window span) ([]time.Time, error) {
	byHour, byMonth := options.Freq > rrule.DAILY, options.Freq <= rrule.MONTHLY
	switch {
	case options.Freq > rrule.HOURLY, byHour && len(options.Byhour) > 0, len(options.Byminute)+len(options.Bysecond) > 1,
		byMonth && len(options.Byhour) > 1, !byMonth && len(options.Bysetpos) > 0:
		return nil, fmt.Errorf("it repeats too finely for a rota (%s)", options.RRuleString())
	case options.Count > maxRepeats || options.Interval > maxRepeats:
		return nil, fmt.Errorf("its COUNT and INTERVAL are at most %d", maxRepeats)
	}
	endless := options
	endless.Count, endless.Until = 0, time.Time{}
	rule, err := rrule.NewRRule(endless)
	if err != nil {
		return nil, err
	} else if _, found := rule.Iterator()(); !found {
		return nil, fmt.Errorf("its rule names no day that exists (%s)", options.RRuleString())
	}
	if !byMonth && options.Count == 0 {
		options.Dtstart = lateStart(options.Dtstart, 7*max(options.Interval, 1), window.from)
	}
	if rule, err = rrule.NewRRule(options); err != nil {
		return nil, err
	}
	return rule.Between(window.from, window.to, true), nil
}

// lateStart moves a start on by whole periods of days, to before a moment, and to a day that has its time of day.
func lateStart(start time.Time, period int, before time.Time) time.Time {
	for n := int(before.Sub(start)/(24*time.Hour))/period - 1; n > 0; n-- {
		if late := start.AddDate(0, 0, n*period); late.Format(time.TimeOnly) == start.Format(time.TimeOnly) {
			return late
		}
	}
	return start
}
