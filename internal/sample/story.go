package sample

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

const (
	reportersPerDivision = 300
	machinesPerKind      = 4
)

// story is one ticket in the making.
type story struct {
	writer
	ticket.Ticket
	book     *phraseBook
	division *division
	topic    int
	// owners holds, for each value of a topic's "by", a number that picks the usual expert.
	owners map[string]int
	vague  bool
}

// story makes up a ticket from its filing to its end.
func (d *Desk) story(random *rand.Rand, number int, created time.Time) ticket.Ticket {
	s := story{book: d.book, division: &d.divisions[random.IntN(len(d.divisions))]}
	s.random, s.ID, s.Created = random, id(number), created
	s.chooseTopic()
	s.chooseFacts()
	if d.book.Topics[s.topic].Alert {
		s.writeAlert()
	} else {
		s.writeRequest()
	}
	s.work()
	return s.Ticket
}

func (s *story) chance(p float64) bool { return s.random.Float64() < p }

func (s *story) chooseTopic() {
	const heaviest = 12
	for office := inOfficeHours(s.Created); ; {
		s.topic = s.random.IntN(len(s.book.Topics))
		t := &s.book.Topics[s.topic]
		if s.random.IntN(heaviest) < t.Weight && (t.Alert || office || s.chance(0.1)) {
			return
		}
	}
}

func (s *story) chooseFacts() {
	book, div := s.book, s.division
	things := book.Topics[s.topic].Things
	// Squaring makes a few reporters frequent.
	reporter := int(math.Pow(s.random.Float64(), 2) * reportersPerDivision)
	site, thing := reporter%len(div.sites), s.random.IntN(len(things))
	host, job := s.random.IntN(len(book.Hosts)), s.random.IntN(len(book.Jobs))
	machine := div.number*machinesPerKind + s.random.IntN(machinesPerKind) + 1
	s.owners = map[string]int{"site": site, "thing": thing, "host": host, "job": job}
	s.blanks = map[string]string{
		"topic":    book.Topics[s.topic].Name,
		"thing":    things[thing],
		"site":     div.sites[site],
		"host":     fmt.Sprintf("%s-%02d", book.Hosts[host], machine),
		"job":      fmt.Sprintf("Job_%s_%d", book.Jobs[job], machine),
		"number":   strconv.Itoa(1000 + s.random.IntN(9000)),
		"time":     s.Created.Add(-s.delay(10 * time.Minute)).Format("2006-01-02 15:04"),
		"reporter": strings.ReplaceAll(book.name(div.number*reportersPerDivision+reporter+DefaultExperts), ".", "_"),
	}
	s.Fields = map[string]string{"site": div.sites[site], "priority": s.fill("{low|normal|normal|normal|high}")}
}

func (s *story) writeAlert() {
	t := &s.book.Topics[s.topic]
	s.Title, s.Description, s.Type = s.say(t.Titles), s.say(t.Details), t.Type
	s.Reporter, s.Fields["channel"] = "monitoring", "alert"
}

func (s *story) writeRequest() {
	book, t := s.book, &s.book.Topics[s.topic]
	s.Reporter, s.Fields["channel"] = s.blanks["reporter"], s.fill("{mail|mail|portal|portal|phone}")
	s.Type = pick(s.random, []string{t.Type, t.Type, t.Type, t.Type, book.Topics[s.near()].Type, "Other"})

	titles, details := t.Titles, t.Details
	if s.vague = s.chance(0.15); s.vague {
		titles = book.VagueTitles
		if s.chance(0.4) {
			details = book.VagueDetails
		}
	}
	var sentences []string
	for _, i := range s.random.Perm(len(details))[:1+s.random.IntN(2)] {
		sentences = append(sentences, s.fill(details[i]))
	}
	if s.chance(0.4) {
		sentences = append(sentences, s.say(book.Asides))
	}
	s.Title, s.Description = s.say(titles), strings.Join(sentences, " ")
	if s.chance(0.2) {
		s.Title, s.Description = s.mistype(s.Title), s.mistype(strings.ToLower(s.Description))
	}
	if s.Fields["channel"] == "mail" {
		s.Title = s.fill("{||||RE: |FW: }") + s.Title
		s.Description = strings.Join([]string{s.say(book.Headers), s.say(book.Greetings), s.Description, s.say(book.Footers)}, "\n\n")
	}
}

// near is the topic that this one is mistaken for.
func (s *story) near() int {
	name := s.book.Topics[s.topic].Near
	return slices.IndexFunc(s.book.Topics, func(t topic) bool { return t.Name == name })
}

// delay is a wait with a long tail around its median.
func (s *story) delay(median time.Duration) time.Duration {
	return time.Duration(float64(median)*math.Exp(s.random.NormFloat64())).Truncate(time.Second) + time.Second
}
