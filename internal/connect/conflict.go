package connect

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/ticket"
)

// lastUnknown is the place of a route's last hop that the choice did not know of, or -1.
func (f *feed) lastUnknown(route []ticket.Hop, job assignment) int {
	last, known := -1, job.Before
	for i, hop := range route {
		if place := slices.IndexFunc(known, func(name string) bool { return f.same(name, hop.Expert) }); place >= 0 {
			known = known[place+1:]
		} else if !f.isInbox(hop.Expert) {
			last = i
		}
	}
	return last
}

// obstacle says why an issue must be left as it is: something has happened that the choice did not know of.
func (f *feed) obstacle(issue *tracker.Issue, job assignment) string {
	if f.lastUnknown(issue.Route, job) >= 0 {
		return "someone has assigned it in the tracker"
	}
	holder := f.holder(issue)
	switch {
	case job.Reason != "" && !f.hub.Desk.IsAuto(job.Expert):
		return "auto mode was switched off before it could be written"
	case issue.Status != ticket.Open:
		return "it has been closed in the tracker"
	case job.Reason != "" && f.Expert == tracker.Group && issue.Busy, holder != "" && job.TimedOut && (issue.Worked || !issue.Ours):
		return "someone is working on it in the tracker"
	}
	return ""
}

// giveWay has the desk follow the tracker. If the tracker's state is no news to it, the desk must first let go of its choice.
func (f *feed) giveWay(ctx context.Context, issue *tracker.Issue, since time.Time, job assignment, reason string) error {
	return cmp.Or(
		f.take(ctx, issue, since),
		f.hub.Desk.TakeBack(ctx, f.caller(), f.Prefix+issue.ID, job.Expert, "It was not assigned in the tracker: "+reason),
		f.take(ctx, issue, since),
		skip(reason))
}

// overwritten names whom a person chose in the instant between the read and the write, as the tracker's log now shows.
func (f *feed) overwritten(issue *tracker.Issue, job assignment) string {
	n := len(issue.Route)
	switch {
	case !issue.Ours || issue.Status != ticket.Open || issue.Worked:
	case f.Kind == "github" && !f.same(issue.Holder, job.Expert): // it has both, and the earlier counts
		return f.holder(issue)
	case n > 1 && f.lastUnknown(issue.Route[:n-1], job) == n-2:
		return issue.Route[n-2].Expert
	}
	return ""
}

// handBack takes an issue from the account that was written, and restores a person's choice.
func (f *feed) handBack(ctx context.Context, issue *tracker.Issue, since time.Time, job assignment, written, chosen string) error {
	account, err := f.find(ctx, issue.ID, chosen)
	if err != nil {
		return err
	}
	ours := *issue
	ours.Holder = written
	if err := f.client.Assign(ctx, &ours, account); err != nil {
		return err
	}
	if issue, err = f.read(ctx, f.Prefix+issue.ID); err != nil {
		return err
	}
	return f.giveWay(ctx, issue, since, job, "someone assigned it in the tracker at the same moment")
}
