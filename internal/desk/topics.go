package desk

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
	"weak"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// TopicTickets is how many of the newest closed tickets topics are found in.
	TopicTickets = 5000
	// A topic rests on one person if they resolved fewestOnTopic of its tickets and soleShare of
	// them all, and nobody else who is still there resolved two.
	fewestOnTopic, soleShare = 6, 0.8
	mostTopics               = 8
	topicsKeep               = 10 * time.Minute
)

// Topic is a type of ticket, or a word of their titles.
type Topic struct {
	Name   string
	IsType bool
	// Own of its Tickets were resolved by the one person.
	Own, Tickets int
}

// SoleExpert is someone with the topics that nobody else resolves.
type SoleExpert struct {
	Name, Away string
	Topics     []Topic
}

// topicSurvey is the newest search for sole experts. Its results are set when done is closed.
type topicSurvey struct {
	settings *settings
	model    weak.Pointer[activeModel] // a model that was replaced must not stay in memory
	began    time.Time
	done     chan struct{}
	experts  []SoleExpert
	err      error
}

type topicCache struct {
	sync.Mutex
	newest *topicSurvey
}

// SoleExperts lists, by name, who alone resolves some topic. Confidential tickets are left out.
// The search is kept for some minutes. If it takes longer than wait, it goes on and ready is false.
func (d *Desk) SoleExperts(ctx context.Context, who Caller, wait time.Duration) (experts []SoleExpert, ready bool, err error) {
	if err := who.Check(ToView); err != nil {
		return nil, false, err
	}
	s, m := d.settings.Load(), weak.Make(d.model.Load())
	d.topics.Lock()
	survey := d.topics.newest
	if survey == nil || survey.settings != s || survey.model != m || time.Since(survey.began) > topicsKeep {
		survey = &topicSurvey{settings: s, model: m, began: time.Now(), done: make(chan struct{})}
		d.topics.newest = survey
		go d.survey(context.WithoutCancel(ctx), survey)
	}
	d.topics.Unlock()
	select {
	case <-survey.done:
		return survey.experts, true, survey.err
	case <-time.After(wait):
		return nil, false, nil
	}
}

func (d *Desk) survey(ctx context.Context, survey *topicSurvey) {
	defer close(survey.done)
	s, resolvers := survey.settings, map[Topic]map[string]int{}
	err := d.store.Read(ctx).Visit(store.Filter{Status: ticket.Closed}, math.MaxInt64, TopicTickets, func(r *store.Record, _ int) bool {
		if r.IsResolved() && len(s.secrets(&r.Case)) == 0 && !s.eraser().record(r) {
			for _, topic := range topicsOf(&r.Ticket) {
				if resolvers[topic] == nil {
					resolvers[topic] = map[string]int{}
				}
				resolvers[topic][s.Canonical(r.Resolver)]++
			}
		}
		return true
	})
	if survey.experts, survey.err = s.soleExperts(resolvers), err; err != nil {
		d.topics.Lock()
		defer d.topics.Unlock()
		survey.began = time.Time{} // so that the next call tries again
	}
}

func (s *settings) soleExperts(resolvers map[Topic]map[string]int) (experts []SoleExpert) {
	owned := map[string][]Topic{}
	for topic, counts := range resolvers {
		if owner := s.ownerOf(&topic, counts); owner != "" {
			owned[owner] = append(owned[owner], topic)
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(owned), func(a, b string) int { return cmp.Compare(dispatch.Key(a), dispatch.Key(b)) }) {
		topics := owned[name]
		slices.SortFunc(topics, func(a, b Topic) int { return cmp.Or(b.Own-a.Own, cmp.Compare(a.Name, b.Name)) })
		experts = append(experts, SoleExpert{name, s.Away(name, now()), topics[:min(len(topics), mostTopics)]})
	}
	return experts
}

func topicsOf(t *ticket.Ticket) (topics []Topic) {
	const titleBytes, titleWords = 300, 20
	if t.Type != "" {
		topics = append(topics, Topic{Name: t.Type, IsType: true})
	}
	for _, word := range text.Words(titleWords, text.Truncate(cmp.Or(t.Title, t.Description), titleBytes)) {
		if topic := (Topic{Name: word}); len(word) > 2 && word[0] > '9' && !strings.EqualFold(word, t.Type) && !slices.Contains(topics, topic) {
			topics = append(topics, topic)
		}
	}
	return topics
}

// ownerOf counts a topic's tickets, and names the one person whom it rests on, if any.
func (s *settings) ownerOf(topic *Topic, counts map[string]int) (owner string) {
	for name, count := range counts {
		if topic.Tickets += count; count > topic.Own {
			owner, topic.Own = name, count
		}
	}
	if topic.Own < fewestOnTopic || float64(topic.Own) < soleShare*float64(topic.Tickets) || indexOf(s.Roster.Teams, owner, teamName) >= 0 {
		return ""
	}
	for name, count := range counts {
		if name != owner && count > 1 && !s.Person(name).Left {
			return ""
		}
	}
	return owner
}
