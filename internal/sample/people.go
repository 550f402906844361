package sample

import (
	"math/rand/v2"
	"slices"
	"time"
)

// Person is a made-up expert.
type Person struct {
	Name, Team string
	// Skills names the topics that they work on.
	Skills []string
	// Joined is zero for someone who was there from the start, and Left for someone who still is.
	Joined, Left time.Time
}

const (
	divisionSize     = 30 // people at most; a larger desk has several divisions
	sitesPerDivision = 4
	successorEvery   = 7 // one person in so many joins to replace another
)

// division is a part of the company, with its own sites, machines and experts.
type division struct {
	number int
	sites  []string
	// skilled lists, for each topic, the seats that work on it.
	skilled [][]*seat
}

// seat is a job, which may change hands once.
type seat struct {
	first, successor *Person
	holiday          int // the seat is empty in one week of every holidayEvery
}

const holidayEvery = 13

func (s *seat) holder(at time.Time) *Person {
	if s.successor != nil && !at.Before(s.successor.Joined) {
		return s.successor
	}
	return s.first
}

func (s *seat) isAway(at time.Time) bool {
	_, weekOfYear := at.ISOWeek()
	return weekOfYear%holidayEvery == s.holiday
}

func (d *Desk) hire(random *rand.Rand) {
	d.people = make([]Person, d.options.Experts)
	for i := range d.people {
		d.people[i].Name = d.book.name(i)
	}
	count := (len(d.people) + divisionSize - 1) / divisionSize
	for n := range count {
		people := d.people[n*len(d.people)/count : (n+1)*len(d.people)/count]
		d.divisions = append(d.divisions, d.newDivision(random, n, people))
	}
}

func (d *Desk) newDivision(random *rand.Rand, number int, people []Person) division {
	topics, sites := d.book.Topics, d.book.Sites
	div := division{number: number, skilled: make([][]*seat, len(topics))}
	for i := number * sitesPerDivision; len(div.sites) < sitesPerDivision; i++ {
		div.sites = append(div.sites, numbered(sites[i%len(sites)], i/len(sites)))
	}
	seats := make([]seat, len(people)-len(people)/successorEvery)
	teach := func(s *seat, topic int) {
		if !slices.Contains(div.skilled[topic], s) {
			div.skilled[topic] = append(div.skilled[topic], s)
			s.first.Skills = append(s.first.Skills, topics[topic].Name)
		}
	}
	// Each seat has a main topic. Those of a small desk are spread evenly over the teams.
	mains := make([]int, len(seats))
	for i := range seats {
		mains[i] = i * len(topics) / len(seats)
		seats[i] = seat{first: &people[i], holiday: random.IntN(holidayEvery)}
		people[i].Team = topics[mains[i]].Team
		teach(&seats[i], mains[i])
	}
	for topic := range topics {
		if len(div.skilled[topic]) == 0 {
			next, _ := slices.BinarySearch(mains, topic)
			teach(&seats[next-1], topic)
		}
		for i := range seats {
			if people[i].Team == topics[topic].Team && random.IntN(2) == 0 {
				teach(&seats[i], topic)
			}
		}
	}
	for i, vacant := range random.Perm(len(seats))[:len(people)-len(seats)] {
		s, successor := &seats[vacant], &people[len(seats)+i]
		s.first.Left = d.calendar.at(0.2 + 0.7*random.Float64())
		successor.Team, successor.Skills, successor.Joined = s.first.Team, s.first.Skills, s.first.Left
		s.successor = successor
	}
	return div
}
