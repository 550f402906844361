package desk

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// listed is the number of candidates that a decision records.
	listed = 5
	// maxExplained is how far down the model's ranking reasons are given.
	maxExplained = 25
	// never is a threshold that no probability reaches.
	never = 2
)

// Rank returns the decision that a ticket would get, and stores nothing. Its route lists those
// who have passed it on. Without the database it still ranks, but ignores caps.
func (d *Desk) Rank(ctx context.Context, who Caller, t ticket.Filed, request firsthop.Request) (*dispatch.Decision, error) {
	c := &dispatch.Case{
		ID: t.ID, Created: t.Created, Title: t.Title, Description: t.Description, Type: t.Type, Reporter: t.Reporter, Fields: t.Fields, Route: t.Route,
	}
	if err := cmp.Or(who.Check(ToRank), checkLive(&c.Ticket)); err != nil {
		return nil, err
	}
	if request.Explain {
		if err := who.Check(ToView); err != nil { // reasons quote other tickets
			return nil, err
		}
	}
	return d.rank(ctx, who, c, dispatch.Filed, request)
}

// Explain ranks a stored ticket as things stand now, with reasons. What was decided at the time is in its history.
func (d *Desk) Explain(ctx context.Context, who Caller, id string, top int) (*dispatch.Decision, error) {
	record, err := d.visible(ctx, who, id)
	if err != nil {
		return nil, err
	}
	return d.rank(ctx, who, &record.Case, dispatch.Edited, firsthop.Request{Top: top, Explain: true})
}

func (d *Desk) rank(ctx context.Context, who Caller, c *dispatch.Case, cause dispatch.Cause, request firsthop.Request) (*dispatch.Decision, error) {
	s := d.settings.Load()
	q := d.question(s, c, cause, request.Top)
	if q.Model == 0 {
		return nil, ErrNoModel
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	q.Work = &workload{d.store.Read(ctx), d.away()}
	decision := s.Decide(q)
	if request.Explain {
		d.addReasons(ctx, who, s, q, decision.Experts)
	}
	return &decision, nil
}

// question ranks a ticket. It leaves Work to the caller.
func (d *Desk) question(s *settings, c *dispatch.Case, cause dispatch.Cause, top int) dispatch.Question {
	q := dispatch.Question{Case: c, Cause: cause, Now: now(), Top: top, Threshold: never, Demoted: s.stored.Guard.Demoted}
	m := d.model.Load()
	if m == nil {
		return q
	}
	q.Model, q.Threshold = m.version.ID, m.threshold(s.Policy.Precision)
	if m.obeys(s) {
		q.Ranking = m.Rank(s.toRank(c, cause), firsthop.Request{Top: s.Depth(c, top)})
	} else {
		q.Ranking = m.Rank(s.toRank(c, cause), firsthop.Request{})
		q.Ranking.Experts = slices.DeleteFunc(q.Ranking.Experts, func(c firsthop.Candidate) bool { return s.forgotten.Has(c.Expert) })
	}
	return q
}

// toRank gives a ticket the names that the model has learned.
func (s *settings) toRank(c *dispatch.Case, cause dispatch.Cause) ticket.Filed {
	filed := c.ToRank(cause)
	filed.Reporter, filed.Route = s.Canonical(filed.Reporter), slices.Clone(filed.Route)
	for i := range filed.Route {
		filed.Route[i].Expert = s.Canonical(filed.Route[i].Expert)
	}
	return filed
}

// addReasons gives candidates those reasons that the caller may see. Similar tickets are read from
// the store, since a model's copy knows nothing of what has been sealed or erased since.
func (d *Desk) addReasons(ctx context.Context, who Caller, s *settings, q dispatch.Question, candidates []dispatch.Candidate) {
	m := d.model.Load()
	if m == nil || !m.obeys(s) {
		return
	}
	place := func(c firsthop.Candidate) int {
		return slices.IndexFunc(candidates, func(listed dispatch.Candidate) bool { return listed.Expert == s.Canonical(c.Expert) })
	}
	depth := 1
	for i, c := range q.Ranking.Experts[:min(maxExplained, len(q.Ranking.Experts))] {
		if place(c) >= 0 {
			depth = i + 1
		}
	}
	for _, c := range m.Rank(s.toRank(q.Case, q.Cause), firsthop.Request{Top: depth, Explain: true}).Experts {
		i := place(c)
		if i < 0 || candidates[i].Reasons != nil || c.Reasons == nil || !who.cleared(s.SecretTeams(c.Expert, time.Time{})) {
			continue
		}
		c.Reasons.Similar = d.visibleSimilar(ctx, who, s, q.Case.ID, c.Reasons.Similar)
		candidates[i].Reasons = c.Reasons
	}
}

func (d *Desk) visibleSimilar(ctx context.Context, who Caller, s *settings, own string, all []firsthop.Similar) (visible []firsthop.Similar) {
	ids := make([]string, len(all))
	for i := range all {
		ids[i] = all[i].ID
	}
	records, _ := d.store.Read(ctx).Tickets(ids) // without the database, none is shown
	for _, similar := range all {
		if r := records[similar.ID]; r != nil && r.ID != own && s.sees(who, r) {
			similar.Title, similar.Resolution = cmp.Or(r.Title, similar.Title), r.Resolution
			visible = append(visible, similar)
		}
	}
	return visible
}

// workload answers a decision's questions from the store. After a failure it answers zero, and err says why.
type workload struct {
	store.Reader
	err error
}

func ask[T any](w *workload, query func() (T, error)) (answer T) {
	if w.err == nil {
		answer, w.err = query()
	}
	return answer
}

func (w *workload) Open(names []string, limit int) int {
	return ask(w, func() (int, error) { return w.OpenCount(names, limit) })
}

func (w *workload) Resolved(names []string, limit int) int {
	return ask(w, func() (int, error) { return w.ResolvedCount(names, limit) })
}

func (w *workload) Idle(names []string) time.Duration {
	own := ask(w, func() (time.Time, error) { return w.LastResolved(names) })
	if own.IsZero() {
		return 0
	}
	newest := ask(w, func() (time.Time, error) { return w.LastResolved(nil) })
	return min(newest.Sub(own), now().Sub(own))
}
