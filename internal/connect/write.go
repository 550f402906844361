package connect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/ticket"
)

var errDropped = errors.New("the tracker reported success but changed nothing: the account may lack the right, or a rule forbids it")

// assignment is the payload of a write to a tracker.
type assignment struct {
	Expert string `json:"expert"`
	// Before is the route that the choice was made on.
	Before []string `json:"before,omitempty"`
	// Reason is set where the service chose, and not a person.
	Reason      string  `json:"reason,omitempty"`
	Probability float64 `json:"probability,omitempty"`
	TimedOut    bool    `json:"timed_out,omitempty"`
}

// isAssignment reports whether a change gives an open ticket to an expert, and gives the decision if the service chose.
func isAssignment(change desk.Change) (*dispatch.Decision, bool) {
	if d := change.Event.Decision; d != nil {
		return d, d.Action == dispatch.Assign
	}
	return nil, change.Record.Expert != "" && slices.Contains([]string{"assigned", "reopened"}, change.Event.Kind)
}

// Plan implements [desk.Outlet].
func (f *feed) Plan(change desk.Change) []store.Action {
	r := &change.Record
	decision, assigns := isAssignment(change)
	takenUp := change.Event.Kind == "accepted" && change.Event.Actor != f.caller().Name
	if !f.Assign || r.Source != f.caller().Name || r.Backlog || !assigns && !takenUp {
		return nil
	}
	job := assignment{Expert: r.Expert, TimedOut: change.Event.Kind == "timed out"}
	for _, hop := range r.Route[:max(len(r.Route)-1, 0)] {
		job.Before = append(job.Before, hop.Expert)
	}
	if decision != nil {
		job.Reason, job.Probability = decision.Reason, decision.Probability
	}
	payload, _ := json.Marshal(job) // it holds only text and finite numbers
	return []store.Action{{Key: fmt.Sprintf("%s/assign/%d", f.name, change.Event.Place), Payload: payload}}
}

// Make implements [desk.Outlet]. Each step first reads whether it is still needed, so it can be repeated from any point.
func (f *feed) Make(ctx context.Context, action store.Action) error {
	var job assignment
	if err := json.Unmarshal(action.Payload, &job); err != nil || !f.Assign {
		return skip("writing is switched off")
	}
	lock := &f.locks[maphash.String(f.lockSeed, action.TicketID)%uint64(len(f.locks))]
	lock.Lock()
	defer lock.Unlock()
	issue, err := f.assign(ctx, action.TicketID, job, action.Attempts > 1)
	assigned := err == nil
	if assigned && f.Note && job.Reason != "" && (issue.Ours || f.SkipHistory) && !issue.Noted {
		err = f.leaveNote(ctx, issue, action.TicketID, job)
	}
	if errors.Is(err, desk.ErrSkip) || errors.Is(err, context.Canceled) {
		return err
	} else if err == nil {
		f.report(nil)
		return nil
	}
	f.report(fmt.Errorf("writing to %s: %w", action.TicketID, err))
	if !remote.Final(err) && !errors.Is(err, errDropped) && !errors.Is(err, tracker.ErrNoAccount) && action.Attempts < store.MaxAttempts {
		return err
	}
	if !assigned { // or the desk would think that someone has the ticket
		if err := f.hub.Desk.TakeBack(context.WithoutCancel(ctx), f.caller(), action.TicketID, job.Expert, "It could not be assigned in the tracker: "+err.Error()); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w: %w", desk.ErrGiveUp, err)
}

func skip(reason string) error { return fmt.Errorf("%w: %s", desk.ErrSkip, reason) }

// assign gives the issue as it is once the expert has it. Between the read and the write it does
// nothing slow, as no tracker can make a write depend on what was read. written says that an earlier try may have.
func (f *feed) assign(ctx context.Context, id string, job assignment, written bool) (*tracker.Issue, error) {
	if err := f.pace.Wait(ctx); err != nil {
		return nil, err
	}
	account, errAccount := f.find(ctx, f.theirs(id), job.Expert)
	state, errState := f.hub.Desk.Connection(ctx, f.caller(), f.name)
	story, err := f.hub.Desk.Ticket(ctx, f.caller(), id)
	if err = cmp.Or(err, errState); err != nil {
		return nil, err
	} else if story.Status != ticket.Open || !f.same(story.Expert, job.Expert) {
		return nil, skip("the ticket has moved on")
	}
	issue, err := f.read(ctx, id)
	if err != nil {
		return nil, err
	}
	since := state.Sync.Since
	if !state.Sync.Writing || issue.Created.Before(since) {
		if job.Reason == "" {
			return nil, skip("the ticket is backlog")
		}
		return nil, f.giveWay(ctx, issue, since, job, "the ticket is backlog")
	}
	if !f.same(issue.Holder, job.Expert) {
		if reason := f.obstacle(issue, job); reason != "" {
			return nil, f.giveWay(ctx, issue, since, job, reason)
		} else if errAccount != nil {
			return nil, errAccount
		}
		if issue, err = f.hand(ctx, issue, account); err != nil {
			return nil, err
		}
		written = true
	}
	if quicker := f.overwritten(issue, job); written && quicker != "" {
		return nil, f.handBack(ctx, issue, since, job, account, quicker)
	}
	return issue, f.take(ctx, issue, since)
}

// hand assigns an issue, and reads it back.
func (f *feed) hand(ctx context.Context, before *tracker.Issue, account string) (*tracker.Issue, error) {
	if err := f.client.Assign(ctx, before, account); err != nil {
		return nil, err
	}
	after, err := f.read(ctx, f.Prefix+before.ID)
	if err != nil {
		return nil, err
	} else if after.Holder == before.Holder && len(after.Route) == len(before.Route) || account != "" && after.Holder == "" && after.Ours {
		return nil, errDropped
	}
	return after, nil
}

func (f *feed) read(ctx context.Context, id string) (*tracker.Issue, error) {
	issue, err := f.client.Read(ctx, f.theirs(id))
	if err != nil {
		return nil, err
	}
	return issue, issue.Err
}

// find tries each of an expert's names.
func (f *feed) find(ctx context.Context, id, expert string) (account string, err error) {
	for _, name := range f.hub.Desk.Directory().Spellings(expert) {
		if account, err = f.client.Find(ctx, id, name); !errors.Is(err, tracker.ErrNoAccount) {
			break
		}
	}
	return account, err
}
