package sample

import (
	"slices"
	"time"
)

const (
	week         = 7 * 24 * time.Hour
	hoursPerWeek = int(week / time.Hour)
)

// calendar spreads tickets over whole weeks, most of them in office hours.
type calendar struct {
	start time.Time
	weeks int
	// load[h] is the share of a week's tickets that come before its hour h.
	load [hoursPerWeek + 1]float64
}

func newCalendar(end time.Time, tickets int) calendar {
	c := calendar{weeks: min(max(tickets/100, 8), 156)}
	c.start = end.UTC().Add(-time.Duration(c.weeks) * week)
	for hour := range hoursPerWeek {
		c.load[hour+1] = c.load[hour] + 1
		if inOfficeHours(c.start.Add(time.Duration(hour) * time.Hour)) {
			c.load[hour+1] += 14
		}
	}
	for hour := range c.load {
		c.load[hour] /= c.load[hoursPerWeek]
	}
	return c
}

// at is the moment by which the given share of all tickets has been filed.
func (c *calendar) at(share float64) time.Time {
	weeks := share * float64(c.weeks)
	whole := int(weeks)
	part := weeks - float64(whole)
	next, _ := slices.BinarySearch(c.load[1:], part)
	hours := float64(whole*hoursPerWeek+next) + (part-c.load[next])/(c.load[next+1]-c.load[next])
	return c.start.Add(time.Duration(hours * float64(time.Hour))).Truncate(time.Second)
}

func inOfficeHours(t time.Time) bool {
	return t.Weekday() != time.Saturday && t.Weekday() != time.Sunday && t.Hour() >= 8 && t.Hour() < 18
}
