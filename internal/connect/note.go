package connect

import (
	"context"
	"fmt"
	"strings"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/tracker"
)

// leaveNote writes the reasons for a choice into the tracker, and reads them back.
func (f *feed) leaveNote(ctx context.Context, issue *tracker.Issue, id string, job assignment) error {
	err := f.client.Note(ctx, issue, f.reasons(ctx, id, job))
	if err == nil {
		issue, err = f.read(ctx, id)
	}
	if err == nil && !issue.Noted {
		err = errDropped
	}
	if err != nil {
		return fmt.Errorf("it is assigned, but the note failed: %w", err)
	}
	return nil
}

// reasons are those that a viewer with no clearance would be given. They quote no other ticket, as
// the tracker's readers may not be allowed to see it, and name one only if it is of the same tracker.
func (f *feed) reasons(ctx context.Context, id string, job assignment) string {
	lines := []string{fmt.Sprintf("%s to %s: %s.", tracker.NoteMark, job.Expert, job.Reason)}
	if job.Probability > 0 {
		lines = append(lines, "Chance that they resolve it: "+output.Percent(job.Probability))
	}
	viewer := desk.Caller{Name: f.caller().Name, Role: desk.Viewer}
	if decision, err := f.hub.Desk.Explain(ctx, viewer, id, 5); err == nil { // without it, the note is only shorter
		for _, candidate := range decision.Experts {
			if candidate.Reasons == nil || !f.same(candidate.Expert, job.Expert) {
				continue
			}
			if words := candidate.Reasons.Words; len(words) > 0 {
				lines = append(lines, "Words that point to them: "+strings.Join(words, ", "))
			}
			for _, similar := range candidate.Reasons.Similar {
				if story, err := f.hub.Desk.Ticket(ctx, viewer, similar.ID); err == nil && story.Source == viewer.Name {
					lines = append(lines, "A similar ticket that they resolved: "+f.theirs(similar.ID))
				}
			}
		}
	}
	for i := range lines {
		lines[i] = output.Excerpt(lines[i], 500)
	}
	return strings.Join(lines, "\n")
}
