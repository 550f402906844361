package desk

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

const (
	// Precision is measured on the newest trials. Auto mode stops on no fewer than minToDemote,
	// and starts again on no fewer than minToResume.
	trialWindow = 200
	minToDemote = 10
	minToResume = 30
)

// guard makes auto mode suggest while its precision is clearly below the target.
type guard struct {
	Demoted bool `json:"demoted,omitempty"`
	// Since is the place after which trials count.
	Since int64 `json:"since,omitempty"`
}

// Precision is how often the service's safe choices have lately been right.
type Precision struct {
	// ByPerson scores those that were left to people, which is the fair measure.
	ByPerson store.Score `json:"by_person"`
	// ByService scores those that were assigned, and so tend to confirm themselves.
	ByService store.Score `json:"by_service"`
	// Demoted says that auto mode only suggests, until ByPerson is back at the target.
	Demoted bool `json:"demoted"`
}

func (s *settings) precision(r store.Reader) (Precision, error) {
	byPerson, errPerson := r.Precision(store.ByPerson, s.stored.Guard.Since, trialWindow)
	byService, errService := r.Precision(store.ByService, s.stored.Guard.Since, trialWindow)
	return Precision{byPerson, byService, s.stored.Guard.Demoted}, cmp.Or(errPerson, errService)
}

func (d *Desk) watchPrecision(ctx context.Context) error {
	s := d.settings.Load()
	if s.Policy.Mode != dispatch.ModeAuto && !slices.Contains(slices.Collect(maps.Values(s.Policy.TeamModes)), dispatch.ModeAuto) {
		return nil
	}
	p, err := s.precision(d.store.Read(ctx))
	if err != nil {
		return err
	}
	target, event := s.Policy.Precision, store.Event{Note: fmt.Sprintf(
		"right on %d of %d left to people, and %d of %d assigned", p.ByPerson.Right, p.ByPerson.Of, p.ByService.Right, p.ByService.Of)}
	switch {
	case !p.Demoted && (clearlyBelow(p.ByPerson, target) || clearlyBelow(p.ByService, target)):
		event.Kind = "auto mode demoted"
	case p.Demoted && p.ByPerson.Of >= minToResume && float64(p.ByPerson.Right) >= target*float64(p.ByPerson.Of):
		event.Kind = "auto mode resumed"
	default:
		return nil
	}
	return d.editSettings(ctx, service, ToAdminister, &event, func(_ *settings, next *storedSettings) error {
		if next.Guard != s.stored.Guard {
			return dispatch.ErrAlready
		}
		d.log.Warn(event.Kind, "measured", event.Note)
		head, err := d.store.Read(ctx).Head()
		next.Guard = guard{!p.Demoted, head.Place}
		return err
	})
}

// clearlyBelow asks for three standard errors, since the test is repeated after every resolution.
func clearlyBelow(s store.Score, target float64) bool {
	n := float64(s.Of)
	return s.Of >= minToDemote && float64(s.Right)/n < target-3*math.Sqrt(target*(1-target)/n)
}
