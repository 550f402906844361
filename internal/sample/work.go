package sample

import (
	"slices"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// work sends the ticket through the desk, until it is resolved, cancelled or forgotten.
func (s *story) work() {
	now := s.Created.Add(s.delay(8 * time.Minute))
	seats := s.path()
	for i, seat := range seats {
		hop := ticket.Hop{Expert: seat.holder(now).Name, At: now}
		now = now.Add(s.delay(2 * time.Hour))
		if i+1 < len(seats) {
			next := seats[i+1].holder(now)
			s.blanks["next"], s.blanks["team"] = next.Name, next.Team
			hop.Note, hop.NoteAt = s.say(s.book.Handovers), now
		}
		s.Route = append(s.Route, hop)
	}
	switch last := &s.Route[len(s.Route)-1]; {
	case s.chance(0.015):
		s.Status = ticket.Open
	case s.chance(0.025):
		s.Status, s.Resolved = ticket.Cancelled, now
	default:
		s.Status, s.Resolved, s.Resolver = ticket.Closed, now, last.Expert
		s.Resolution = s.say(s.book.Topics[s.topic].Fixes)
		if s.chance(0.15) {
			s.Resolution = s.fill("{Done.|Fixed.|Works now, confirmed with the user.}")
		}
		last.Note, last.NoteAt = s.Resolution, now
	}
}

// path lists the seats that get the ticket. The last is the right one.
func (s *story) path() []*seat {
	const firstLine = 0
	misrouted := 0.2
	if s.vague {
		misrouted = 0.6
	}
	var seats []*seat
	if s.chance(misrouted) {
		seats = append(seats, s.expert(pick(s.random, []int{firstLine, s.near()})))
		if s.chance(0.25) {
			seats = append(seats, s.expert(s.random.IntN(len(s.book.Topics))))
		}
	}
	topic := s.topic
	if s.chance(0.05) { // the symptoms mislead
		topic = s.near()
		s.blanks["topic"] = s.book.Topics[topic].Name
	}
	return slices.Compact(append(seats, s.expert(topic)))
}

// expert is mostly the usual one for such a ticket, and otherwise a colleague with the same skill.
func (s *story) expert(topic int) *seat {
	skilled := s.division.skilled[topic]
	usual := s.owners[s.book.Topics[topic].By] % len(skilled)
	if skilled[usual].isAway(s.Created) || s.chance(0.1) {
		return skilled[(usual+1)%len(skilled)]
	}
	return skilled[usual]
}
