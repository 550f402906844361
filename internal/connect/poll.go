package connect

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/tracker"
)

const (
	defaultEvery = 30 * time.Second
	// overlap is how far each poll reaches back before the last, as searches lag behind writes.
	overlap = 10 * time.Minute
	// After a webhook, polls keep this far apart, and one more follows for the sake of a lagging search.
	wakeGap   = 2 * time.Second
	wakeAgain = 5 * time.Second
)

// errOvertaken says that another process has done the same work.
var errOvertaken = errors.New("another process is reading this tracker")

func (f *feed) every() time.Duration { return cmp.Or(time.Duration(f.Every), defaultEvery) }

// follow keeps the desk up to date until ctx ends. Every replica does, and they share the polls.
func (f *feed) follow(ctx context.Context) {
	for urgent := 1; ; urgent = max(urgent-1, 0) {
		err := f.catchUp(ctx, urgent > 0)
		if ctx.Err() != nil {
			return
		} else if !errors.Is(err, errOvertaken) {
			f.report(err)
		}
		pause := f.every()
		if urgent > 1 {
			pause = min(pause, wakeAgain)
		}
		next := time.After(pause)
		if remote.Sleep(ctx, max(min(pause, wakeGap), remote.Wait(err))) != nil {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-f.wake:
			urgent = 3
		case <-next:
		}
	}
}

func (f *feed) catchUp(ctx context.Context, urgent bool) error {
	s, err := f.resume(ctx)
	if err != nil {
		return err
	}
	if s.Since.IsZero() || s.Writing != f.Assign {
		now, err := f.client.Now(ctx)
		if s.Since.IsZero() || f.Assign {
			s.Since = now.Truncate(time.Second)
		}
		if s.Writing = f.Assign; err == nil {
			err = f.save(ctx, s)
		}
		if err != nil {
			return err
		}
	}
	if !s.Imported {
		if err := f.importHistory(ctx, s, func(int) {}, f.train); err != nil {
			return err
		}
	}
	if !urgent && s.Began.IsZero() && time.Since(s.Polled).Abs() < f.every()/2 {
		return errOvertaken
	}
	return f.poll(ctx, s)
}

// resume reads how far the tracker has been read. Where the settings now name other tickets, that is nowhere.
func (f *feed) resume(ctx context.Context) (*store.Sync, error) {
	state, err := f.hub.Desk.Connection(ctx, f.caller(), f.name)
	sum := sha256.Sum256(fmt.Appendln(nil, f.Kind, f.URL, f.Projects, f.Repository, f.Table, f.Filter, f.Expert, f.Prefix, f.SkipHistory, f.Restricted))
	if scope := fmt.Sprintf("%x", sum[:8]); err == nil && state.Sync.Scope != scope {
		state.Sync = store.Sync{Version: state.Sync.Version, Scope: scope}
		state.Sync.Mark, err = f.client.Now(ctx)
	}
	return &state.Sync, err
}

// save records progress, unless another process has done so meanwhile.
func (f *feed) save(ctx context.Context, s *store.Sync) error {
	s.Version++
	return f.hub.Desk.EditConnection(ctx, f.caller(), f.name, func(c *store.Connection) error {
		if c.Sync.Version != s.Version-1 {
			return errOvertaken
		}
		c.Sync = *s
		return nil
	})
}

// poll reads what has changed since the last poll began. A page is stored before the place after
// it is, so an interruption repeats work, and misses none.
func (f *feed) poll(ctx context.Context, s *store.Sync) (err error) {
	if s.Began.IsZero() {
		if s.Began, err = f.client.Now(ctx); err != nil {
			return err
		}
		s.Polled = time.Now()
	}
	since := s.Mark.Add(-overlap)
	maps.DeleteFunc(f.known, func(_ string, updated time.Time) bool { return updated.Before(since) })
	for !s.Began.IsZero() {
		page, err := f.client.List(ctx, tracker.Query{Since: since, Cursor: s.Cursor, Known: f.known})
		if err != nil {
			return err
		}
		for _, issue := range page.Issues {
			if issue.Err != nil {
				f.report(issue.Err)
			} else if err := f.take(ctx, issue, s.Since); errors.Is(err, desk.ErrInvalid) { // one bad record must not hold up the rest
				f.report(err)
			} else if err != nil {
				return err
			} else if s.Began.Sub(issue.Updated) > time.Second { // or it may change again within the same second
				f.known[issue.ID] = issue.Updated
			}
		}
		if s.Cursor = page.Next; page.Next == "" {
			s.Mark, s.Began, s.Current = s.Began, time.Time{}, s.Polled
		}
		if err := f.save(ctx, s); err != nil {
			return err
		}
	}
	return nil
}
