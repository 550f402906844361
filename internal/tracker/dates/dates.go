// Package dates reads times as help desks and spreadsheets spell them.
// A time without a zone is taken as UTC.
package dates

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

// Order says how to read a date such as 03/04/26.
type Order string

// The zero Order is undecided. A year of four digits or a month's name needs no order.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

var (
	// ErrNotDate means that a text is no date in the given order.
	ErrNotDate = errors.New("is not a date")
	// ErrAmbiguous means that a text is two dates, and no order was given.
	ErrAmbiguous = errors.New("could have the day or the month first")
)

// Style is what a column's dates leave unsaid.
type Style struct {
	Order Order
	// From1904 is set for a workbook that counts its days from 1904.
	From1904 bool
}

// Parse reads one time, and gives it in UTC.
func (s Style) Parse(text string) (time.Time, error) {
	t, _, err := s.parse(text)
	return t, err
}

// Lenient reads a time that an API wrote, and gives the zero time for anything else.
func Lenient(text string) time.Time {
	t, _ := Style{}.Parse(text)
	return t
}

// parse also returns the order that the text proves, if it proves one.
func (s Style) parse(text string) (time.Time, Order, error) {
	if text == "" {
		return time.Time{}, "", ErrNotDate
	}
	if t, ok := s.number(text); ok {
		return t, "", nil
	}
	p, ok := split(text)
	if !ok {
		return time.Time{}, "", ErrNotDate
	}
	order, proof, err := p.order(s.Order)
	if err != nil {
		return time.Time{}, "", err
	}
	t, err := p.time(order)
	return t, proof, err
}

// number reads a spreadsheet's day count, Unix seconds or milliseconds, or a date without separators.
func (s Style) number(text string) (time.Time, bool) {
	if _, digits := leadingNumber(text); digits < 5 {
		return time.Time{}, false
	}
	for _, layout := range []string{"20060102", "20060102150405", "20060102T150405Z"} {
		if len(layout) == len(text) {
			if t, err := time.Parse(layout, text); err == nil && t.Year() >= 1900 {
				return t, true
			}
		}
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	switch {
	case err != nil:
	case n >= 20_000 && n < 80_000:
		epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
		if s.From1904 {
			epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
		}
		return epoch.Add(time.Duration(math.Round(n*86_400)) * time.Second), true
	case n >= 1e8 && n < 1e10:
		return time.UnixMilli(int64(n * 1000)).UTC(), true
	case n >= 1e11 && n < 1e13:
		return time.UnixMilli(int64(n)).UTC(), true
	}
	return time.Time{}, false
}

func (p *parts) order(given Order) (order, proof Order, err error) {
	first, second := p.date[0], p.date[1]
	switch {
	case p.longYearFirst || first > 31 || given == YearFirst && p.date[2] <= 31:
		return YearFirst, "", nil
	case p.monthAt == 1:
		return MonthFirst, "", nil
	case p.monthAt == 2 || first == second:
		return DayFirst, "", nil
	case first > 12:
		proof = DayFirst
	case second > 12:
		proof = MonthFirst
	}
	switch {
	case given == DayFirst || given == MonthFirst:
		return given, proof, nil
	case proof != "":
		return proof, proof, nil
	case p.dotted: // nobody writes the month first with dots
		return DayFirst, "", nil
	}
	return "", "", ErrAmbiguous
}

func (p *parts) time(order Order) (time.Time, error) {
	year, month, day := p.date[0], p.date[1], p.date[2]
	switch order {
	case DayFirst:
		year, day = day, year
	case MonthFirst:
		year, month, day = day, year, month
	case YearFirst:
	}
	switch {
	case p.longYearFirst && year <= 1: // how programs write "never"
		return time.Time{}, nil
	case year < 70:
		year += 2000
	case year < 100:
		year += 1900
	}
	hour, minute, second := p.clock[0], p.clock[1], p.clock[2]
	if p.half != "" && hour <= 12 {
		if hour %= 12; p.half == "pm" {
			hour += 12
		}
	}
	t := time.Date(year, time.Month(month), day, hour, minute, second, p.nanos, time.UTC)
	if year < 1900 || year > 9998 || int(t.Month()) != month || t.Day() != day || minute > 59 || second > 59 {
		return time.Time{}, ErrNotDate
	}
	return t.Add(-p.offset), nil
}
