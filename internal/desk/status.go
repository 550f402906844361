package desk

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Status is the desk at a glance.
type Status struct {
	Mode dispatch.Mode `json:"mode"`
	// Model is the one that this process ranks with. Needs says what is missing if there is none.
	Model int64  `json:"model"`
	Needs string `json:"needs,omitempty"`
	// Place grows with every change. CaughtUp says that this process's model has learned all there is.
	Place    int64 `json:"place"`
	CaughtUp bool  `json:"caught_up"`
	// Open counts the open tickets at each stage.
	Open      map[string]int `json:"open"`
	Precision Precision      `json:"precision"`
	// Of the newest resolved tickets, the service Decided on so many, and Assigned so many itself.
	Decided  int      `json:"decided"`
	Assigned int      `json:"assigned"`
	Training Training `json:"training"`
}

// Status returns the desk at a glance.
func (d *Desk) Status(ctx context.Context, who Caller) (*Status, error) {
	if err := who.Check(ToView); err != nil {
		return nil, err
	}
	s, r, m := d.settings.Load(), d.store.Read(ctx), d.model.Load()
	head, err := r.Head()
	if err != nil {
		return nil, err
	}
	open, errOpen := r.Stages()
	precision, errPrecision := s.precision(r)
	state, errState := readTrainer(r)
	outcomes, errOutcomes := r.Outcomes(time.Time{}, now().Add(time.Hour), trialWindow)
	status := &Status{Mode: s.Policy.Mode, Needs: ErrNoModel.Error(), Place: head.Place, Open: open, Precision: precision, Training: state.report()}
	if m != nil {
		status.Model, status.Needs = m.version.ID, ""
		status.CaughtUp = m.activation == head.Activation && s.stamp == head.Settings && d.catchUp(ctx, m) == nil
	}
	for _, outcome := range outcomes {
		if outcome.First != nil {
			if status.Decided++; outcome.First.Assigned {
				status.Assigned++
			}
		}
	}
	return status, cmp.Or(errOpen, errPrecision, errState, errOutcomes)
}

// maxOutcomes bounds one call of [Desk.Outcomes].
const maxOutcomes = 100_000

// Outcomes lists up to limit of the tickets resolved from one moment until another, the newest first,
// each with its route and the service's first decision. Confidential ones are left out.
func (d *Desk) Outcomes(ctx context.Context, who Caller, from, until time.Time, limit int) ([]store.Outcome, error) {
	if err := who.Check(ToView); err != nil {
		return nil, err
	}
	outcomes, err := d.store.Read(ctx).Outcomes(from, until, min(limit, maxOutcomes))
	return d.settings.Load().visibleOutcomes(who, outcomes), err
}

func (s *settings) visibleOutcomes(who Caller, outcomes []store.Outcome) []store.Outcome {
	return slices.DeleteFunc(outcomes, func(o store.Outcome) bool {
		return !who.cleared(s.secrets(&dispatch.Case{Created: o.Created, Expert: o.Resolver, Seals: o.Seals}))
	})
}
