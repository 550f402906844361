package dispatch

import (
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // containers and Windows have no zone files
)

const minutesADay = 24 * 60

// span is a stretch of time that excludes its end.
type span struct{ from, to time.Time }

func (s span) holds(moment time.Time) bool { return !moment.Before(s.from) && moment.Before(s.to) }

// weekly is one day's shift, in minutes on the wall clock since Sunday began.
type weekly struct{ start, length int }

// hours is when one person works.
type hours struct {
	zone     *time.Location
	shifts   []weekly
	absences []span
}

func newHours(p *Person) (h hours, err error) {
	if h.zone, err = zoneNamed(p.TimeZone); err != nil {
		return h, err
	}
	for _, shift := range p.Shifts {
		days, err := shift.parse()
		if err != nil {
			return h, err
		}
		h.shifts = append(h.shifts, days...)
	}
	for _, absence := range p.Absences {
		from, okFrom := moment(absence.From, h.zone, 0)
		to, okTo := moment(absence.To, h.zone, 1)
		if !okFrom || !okTo || !to.After(from) {
			return h, invalid("an absence runs from a date such as 2026-08-03 to the same or a later one, not from %q to %q", absence.From, absence.To)
		}
		h.absences = append(h.absences, span{from, to})
	}
	return h, nil
}

func (h hours) absent(now time.Time) bool {
	return slices.ContainsFunc(h.absences, func(s span) bool { return s.holds(now) })
}

func (h hours) onShift(now time.Time) bool {
	const week = 7 * minutesADay
	local := now.In(h.zone)
	minute := int(local.Weekday())*minutesADay + local.Hour()*60 + local.Minute()
	return slices.ContainsFunc(h.shifts, func(w weekly) bool { return (minute-w.start+week)%week < w.length })
}

func (s Shift) parse() ([]weekly, error) {
	from, okFrom := minuteOfDay(s.From)
	to, okTo := minuteOfDay(s.To)
	if !okFrom || !okTo {
		return nil, invalid("a shift runs between times such as 09:00 and 17:30, not %q and %q", s.From, s.To)
	}
	if to <= from {
		to += minutesADay
	}
	names := []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}
	days := s.Days
	if len(days) == 0 {
		days = names
	}
	var shifts []weekly
	for _, day := range days {
		i := slices.IndexFunc(names, func(name string) bool { return len(Key(day)) >= 3 && strings.HasPrefix(name, Key(day)) })
		if i < 0 {
			return nil, invalid("%q is not a day such as mon or tuesday", day)
		}
		shifts = append(shifts, weekly{i*minutesADay + from, to - from})
	}
	return shifts, nil
}

func minuteOfDay(text string) (int, bool) {
	clock, err := time.Parse("15:04", strings.Replace(text, "24:00", "00:00", 1))
	return clock.Hour()*60 + clock.Minute(), err == nil
}

// moment reads an RFC 3339 time, or the start of the day that is some days after a date.
func moment(text string, zone *time.Location, daysAfter int) (time.Time, bool) {
	if date, err := time.ParseInLocation(time.DateOnly, text, zone); err == nil {
		return date.AddDate(0, 0, daysAfter), true
	}
	at, err := time.Parse(time.RFC3339, text)
	return at, err == nil
}

func zoneNamed(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, invalid("%q is not a time zone such as Europe/Paris", name)
	}
	return zone, nil
}
