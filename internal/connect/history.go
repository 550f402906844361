package connect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/tracker"
)

// importHistory stores all that was filed before the connection began, and decides nothing. It
// tells of each page with the count so far, and calls finish before it records that it is done.
func (f *feed) importHistory(ctx context.Context, s *store.Sync, tell func(tickets int), finish func(context.Context)) error {
	for !s.Imported {
		page, err := f.client.List(ctx, tracker.Query{Cursor: s.History})
		if err != nil {
			return err
		}
		var reports []dispatch.Report
		for _, issue := range page.Issues {
			if issue.Err != nil {
				f.report(issue.Err)
			} else if report := f.asReport(issue, s.Since); report.Backlog { // the rest are for a poll to decide on
				reports = append(reports, report)
			}
		}
		counts, err := f.hub.Desk.ImportPage(ctx, f.caller(), reports)
		if errors.Is(err, desk.ErrInvalid) {
			f.report(err)
		} else if err != nil {
			return err
		}
		s.History, s.Imported, s.Tickets = page.Next, page.Next == "", s.Tickets+counts.Added+counts.Updated
		if tell(s.Tickets); s.Imported && s.Tickets > 0 {
			finish(ctx)
		}
		if err := f.save(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// train has the history learned before the first new ticket is ranked.
func (f *feed) train(ctx context.Context) {
	if err := errors.Join(f.hub.Desk.Train(ctx, f.caller(), nil, nil), f.hub.Desk.LoadModel(ctx)); err != nil && ctx.Err() == nil {
		f.hub.log.Error("training on the imported history failed", "connection", f.name, "error", err)
	}
}

// Progress is what an import has come to.
type Progress struct {
	Connection string
	Tickets    int
	// Wait is set when it pauses for a rate limit.
	Wait time.Duration
	Done bool
}

// Import stores the history of the named trackers, or of all, from where it last stopped. With
// again, one that is finished starts over. It waits out rate limits, and leaves training to the caller.
func (h *Hub) Import(ctx context.Context, names []string, again bool, tell func(Progress)) error {
	feeds, err := h.trackers(names)
	for i := 0; i < len(feeds) && err == nil; i++ {
		if err = feeds[i].importAll(ctx, again, tell); err != nil {
			err = fmt.Errorf("%s: %w", feeds[i].name, err)
		}
	}
	return err
}

func (f *feed) importAll(ctx context.Context, again bool, tell func(Progress)) error {
	for ; ; again = false {
		s, err := f.resume(ctx)
		if again && s.Imported {
			s.Imported, s.Tickets = false, 0
			err = errors.Join(err, f.save(ctx, s))
		}
		if err == nil {
			err = f.importHistory(ctx, s, func(tickets int) { tell(Progress{Connection: f.name, Tickets: tickets}) }, func(context.Context) {})
		}
		wait := remote.Wait(err)
		if err == nil || wait > 0 {
			tell(Progress{f.name, s.Tickets, wait, err == nil})
		}
		if wait == 0 && !errors.Is(err, errOvertaken) {
			return err
		}
		if err := remote.Sleep(ctx, max(wait, time.Second)); err != nil {
			return err
		}
	}
}

// trackers gives the named trackers or, without names, all.
func (h *Hub) trackers(names []string) ([]*feed, error) {
	for _, name := range names {
		if c := h.named(name); c == nil || c.feed == nil {
			return nil, fmt.Errorf("the configuration has no tracker named %q", name)
		}
	}
	if len(h.feeds) == 0 {
		return nil, errors.New("no tracker is connected: name the configuration file with --config")
	}
	return slices.DeleteFunc(slices.Clone(h.feeds), func(f *feed) bool { return len(names) > 0 && !slices.Contains(names, f.name) }), nil
}
