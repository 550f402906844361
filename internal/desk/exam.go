package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// An exam takes at most the newest fifth of the resolved tickets, and maxExam of them.
	maxExam = 1000
	// On fewer than minExam tickets, luck would decide.
	minExam = 30
	// fairExam tickets are needed to judge a new recipe against the active model itself.
	fairExam = 200
)

// examine compares a recipe with the active model, on the newest tickets that the active model
// ranked before it had learned them. A new recipe with too few of those is compared with the
// active model's recipe instead. The exam is nil if there is too little to compare on.
func (t *trainingRun) examine(ctx context.Context, recipe store.Recipe) (*store.Exam, error) {
	var newest, unseen []int // places in the history
	for i := len(t.history) - 1; i >= 0 && len(newest) < min(maxExam, t.resolved/5); i-- {
		if t.history[i].IsResolved() {
			newest = append(newest, i)
			if _, ok := t.unseen[t.history[i].ID]; ok {
				unseen = append(unseen, i)
			}
		}
	}
	exam := &store.Exam{Against: t.incumbent.version.ID}
	recipe.Ranker = cmp.Or(recipe.Ranker, rankers.All[0].Name)
	byRecipe := len(unseen) < fairExam && !reflect.DeepEqual(recipe, t.incumbent.version.Recipe)
	tested := unseen
	if byRecipe {
		tested = newest
	}
	if len(tested) < minExam {
		return nil, nil
	}
	var err error
	if byRecipe {
		exam.RightThen, err = t.sit(ctx, t.incumbent.version.Recipe, tested)
	} else {
		for _, place := range tested {
			subject := &t.history[place]
			if guess := t.unseen[subject.ID]; t.isRight(guess, subject) || guess == "" && t.guessesRight(t.incumbent.Model, subject) {
				exam.RightThen++
			}
		}
	}
	if exam.Tickets = len(tested); err == nil {
		exam.Right, err = t.sit(ctx, recipe, tested)
	}
	if errors.Is(err, firsthop.ErrNoResolved) {
		return nil, nil
	}
	return exam, err
}

// sit trains on what was known before the tested tickets, and counts its right first choices on
// them. A model that can learn is taught each event as it happened, as the active one was.
func (t *trainingRun) sit(ctx context.Context, recipe store.Recipe, tested []int) (right int, err error) {
	first := slices.Min(tested)
	known := make([]ticket.Ticket, first)
	for i := range known {
		known[i] = t.history[i].AsOf(t.history[first].Created)
	}
	model, err := t.fit(ctx, known, recipe, "exam: ")
	if err != nil {
		return 0, err
	}
	events := ticket.Timeline(t.history)
	isTested := func(e ticket.Event) bool { return e.Kind == ticket.WasFiled && slices.Contains(tested, int(e.Ticket)) }
	start := slices.IndexFunc(events, func(e ticket.Event) bool { return e.Kind == ticket.WasFiled && int(e.Ticket) == first })
	for done, i := 0, start; done < len(tested) && err == nil; i++ {
		subject := &t.history[events[i].Ticket]
		if isTested(events[i]) {
			if done++; t.guessesRight(model, subject) {
				right++
			}
			t.progress("exam: ranking", done, len(tested))
		}
		err = cmp.Or(ctx.Err(), ignore(model.Learn(subject.After(events[i])), errors.ErrUnsupported))
	}
	return right, err
}

func (t *trainingRun) guessesRight(model *firsthop.Model, subject *ticket.Ticket) bool {
	best := model.Rank(subject.AsFiled(), firsthop.Request{Top: 1}).Experts
	return len(best) > 0 && t.isRight(best[0].Expert, subject)
}

func (t *trainingRun) isRight(guess string, subject *ticket.Ticket) bool {
	return t.setup.Canonical(guess) == subject.Resolver
}

func verdict(e *store.Exam) (takesOver bool, why string) {
	if e == nil {
		return true, "there were too few new tickets to compare on"
	}
	return e.Right >= e.RightThen, fmt.Sprintf("right on %d of the newest %d tickets, where model %d was on %d", e.Right, e.Tickets, e.Against, e.RightThen)
}
