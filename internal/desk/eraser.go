package desk

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/tombstone"
	"github.com/firsthop/firsthop/ticket"
)

// eraser knows every place where a name can be stored, and takes the forgotten ones out.
// Its methods for whole things report whether it has changed anything.
type eraser struct {
	tombstone.Set
	changed bool
}

func (s *settings) eraser() *eraser { return &eraser{Set: s.forgotten} }

func (e *eraser) is(name string) bool {
	forgotten := e.Has(name)
	e.changed = e.changed || forgotten
	return forgotten
}

func (e *eraser) names(names ...*string) {
	for _, name := range names {
		if e.is(*name) {
			*name = ""
		}
	}
}

func (e *eraser) texts(texts ...*string) {
	for _, text := range texts {
		if scrubbed := e.Scrub(*text); scrubbed != *text {
			*text, e.changed = scrubbed, true
		}
	}
}

func (e *eraser) mentions(text string) bool {
	before := text
	e.texts(&text)
	return text != before
}

func (e *eraser) ticket(t *ticket.Ticket) {
	e.names(&t.Reporter, &t.Resolver)
	e.texts(&t.Title, &t.Description, &t.Type, &t.Reporter, &t.Resolution)
	for name, value := range t.Fields {
		if e.mentions(value) {
			t.Fields[name] = e.Scrub(value)
		}
	}
	t.Route = slices.DeleteFunc(t.Route, func(hop ticket.Hop) bool { return e.is(hop.Expert) })
	for i := range t.Route {
		e.texts(&t.Route[i].Note)
	}
}

func (e *eraser) record(r *store.Record) bool {
	r.Seals = append(r.Seals, e.Teams(r.Owner())...)
	r.Round = len(slices.DeleteFunc(slices.Clone(r.Route[:min(r.Round, len(r.Route))]), func(hop ticket.Hop) bool { return e.Has(hop.Expert) }))
	e.ticket(&r.Ticket)
	if e.Has(r.Expert) && r.Status == ticket.Open {
		r.Stage, r.TimesOut = dispatch.Waiting, time.Time{}
	}
	e.names(&r.Expert)
	e.texts(&r.Source)
	r.Unconfirmed = slices.DeleteFunc(r.Unconfirmed, e.is)
	if r.First != nil && (e.is(r.First.Guess) || e.is(r.First.Choice)) {
		r.First = nil
	}
	e.decision(r.Decision)
	return e.changed
}

func (e *eraser) decision(d *dispatch.Decision) {
	if d == nil {
		return
	}
	e.names(&d.Expert)
	e.texts(&d.Reason, &d.Rule)
	d.Experts = slices.DeleteFunc(d.Experts, func(c dispatch.Candidate) bool { return e.is(c.Expert) })
	for i := range d.Experts {
		e.texts(&d.Experts[i].Basis)
	}
	d.Skipped = slices.DeleteFunc(d.Skipped, func(s dispatch.Skip) bool { return e.is(s.Expert) })
	for i := range d.Skipped {
		e.texts(&d.Skipped[i].Reason)
	}
}

func (e *eraser) event(event *store.Event) bool {
	if e.is(event.Expert) {
		event.Expert, event.Note = tombstone.Mark, ""
	}
	e.texts(&event.Actor, &event.Note)
	e.decision(event.Decision)
	return e.changed
}

// action drops a payload whole, since only its outlet understands it.
func (e *eraser) action(a *store.Action) bool {
	e.texts(&a.Error)
	if e.mentions(escapes.Replace(string(a.Payload))) {
		if a.Payload = nil; a.State == store.Pending {
			a.State, a.Error = store.Failed, "it named someone who has been forgotten"
		}
	}
	return e.changed
}

// escapes keeps the letters of an escape from joining the word after it.
var escapes = strings.NewReplacer(`\n`, " ", `\N`, " ", `\r`, " ", `\t`, " ", `\u003c`, " ", `\u003e`, " ", `\u0026`, " ")

func (e *eraser) settings(s *storedSettings) bool {
	e.names(&s.Policy.EscalateTo)
	maps.DeleteFunc(s.Policy.TeamModes, func(name string, _ dispatch.Mode) bool { return e.is(name) })
	s.Tokens = slices.DeleteFunc(s.Tokens, func(t storedToken) bool { return e.is(t.Name) })
	s.Roster.People = slices.DeleteFunc(s.Roster.People, func(p dispatch.Person) bool { return e.is(p.Name) })
	for i := range s.Roster.People {
		p := &s.Roster.People[i]
		p.Aliases = slices.DeleteFunc(p.Aliases, e.is)
		e.names(&p.Like)
	}
	for i := range s.Roster.Teams {
		t := &s.Roster.Teams[i]
		t.Members = slices.DeleteFunc(t.Members, e.is)
		maps.DeleteFunc(t.Former, func(name string, _ time.Time) bool { return e.is(name) })
		e.rota(&t.Rota)
	}
	for i := range s.Rules {
		r := &s.Rules[i]
		r.Exclude = slices.DeleteFunc(r.Exclude, e.is)
		e.names(&r.Pin)
		e.texts(&r.Name)
	}
	s.Rules = slices.DeleteFunc(s.Rules, func(r dispatch.Rule) bool {
		conditions := slices.AppendSeq(append([]string{r.Type}, r.Words...), maps.Values(r.Fields))
		return slices.ContainsFunc(conditions, e.mentions) || r.Pin == "" && len(r.Exclude) == 0
	})
	return e.changed
}

// rota scrubs the lines of a calendar that hold text, once they are unfolded.
func (e *eraser) rota(calendar *string) {
	lines := strings.Split(dispatch.Unfold(*calendar), "\n")
	for i, line := range lines {
		line = escapes.Replace(line)
		name := strings.ToUpper(line[:max(0, strings.IndexAny(line, ":;"))])
		if !slices.Contains([]string{"", "BEGIN", "END", "DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"}, name) && e.mentions(line) {
			lines[i] = e.Scrub(line)
			*calendar = strings.Join(lines, "\n")
		}
	}
}
