package connect

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/ticket"
)

// Undone is what became of one assignment. Left says why it stands, and Err why that is not known.
type Undone struct {
	Ticket, Expert, Left string
	Err                  error
}

// Undo takes back the assignments that the service has chosen and written to a tracker since a moment,
// and that nobody has touched. With dryRun it only tells which. It can be interrupted, and run again.
func (h *Hub) Undo(ctx context.Context, who desk.Caller, since time.Time, dryRun bool, tell func(Undone)) error {
	if _, err := h.trackers(nil); err != nil {
		return err
	}
	seen := map[string]bool{}
	for page := (desk.Page{Limit: desk.MaxPage}); ; {
		actions, err := h.Desk.Actions(ctx, who, page)
		if err != nil || len(actions) == 0 {
			return err
		}
		for _, action := range actions {
			var job assignment
			c := h.named(action.Outlet)
			if c == nil || c.feed == nil || action.Logged.Before(since) || action.State == store.Skipped || seen[action.TicketID] ||
				json.Unmarshal(action.Payload, &job) != nil || job.Reason == "" {
				continue
			}
			seen[action.TicketID] = true
			left, err := c.feed.undo(ctx, who, action, job, dryRun)
			for remote.Wait(err) > 0 && remote.Sleep(ctx, remote.Wait(err)) == nil {
				left, err = c.feed.undo(ctx, who, action, job, dryRun)
			}
			if tell(Undone{action.TicketID, job.Expert, left, err}); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		last := actions[len(actions)-1]
		if last.Logged.Before(since) {
			return nil
		}
		page.Cursor = strconv.FormatInt(last.Place, 10)
	}
}

func (f *feed) undo(ctx context.Context, who desk.Caller, action store.Action, job assignment, dryRun bool) (left string, err error) {
	id := action.TicketID
	story, err := f.hub.Desk.Ticket(ctx, who, id)
	switch {
	case err != nil:
		return "", err
	case story.Status != ticket.Open:
		return "it has ended", nil
	case story.Expert != "" && !slices.Contains(story.Unconfirmed, story.Expert):
		return "a person has placed or accepted it", nil
	case f.SkipHistory:
		return "with skip_history, nothing tells whether it was touched", nil
	}
	if err := f.pace.Wait(ctx); err != nil {
		return "", err
	}
	issue, err := f.read(ctx, id)
	if err != nil {
		return "", err
	}
	written := f.same(issue.Holder, job.Expert)
	switch {
	case !written && f.holder(issue) == "" && story.Expert == "":
		return "it is not assigned", nil
	case issue.Status != ticket.Open || written && (!issue.Ours || issue.Touched) || !written && action.State != store.Pending:
		return "someone has touched it", nil
	case dryRun:
		return "", nil
	}
	// The desk lets go first, so that it does not take the tracker's change for a bounce.
	if err := f.hub.Desk.TakeBack(ctx, who, id, job.Expert, "The assignment was undone."); err != nil || !written {
		return "", err
	}
	undoing := store.Action{Key: action.Key + "/undo", Outlet: f.name, TicketID: id, Ticket: action.Ticket}
	return "", f.hub.Desk.Perform(ctx, who, undoing, func() error {
		account, err := f.inboxOf(ctx, issue)
		if err == nil {
			_, err = f.hand(ctx, issue, account)
		}
		return err
	})
}

// inboxOf gives the account of the inbox that an issue came from, or "" for none.
func (f *feed) inboxOf(ctx context.Context, issue *tracker.Issue) (string, error) {
	for _, hop := range slices.Backward(issue.Route) {
		if !f.isInbox(hop.Expert) {
			continue
		}
		if account, err := f.client.Find(ctx, issue.ID, hop.Expert); !errors.Is(err, tracker.ErrNoAccount) {
			return account, err
		}
	}
	return "", nil
}
