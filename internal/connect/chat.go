package connect

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"golang.org/x/time/rate"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/notify"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// chat is a connection that messages go to.
type chat struct {
	*connection
	channel *notify.Channel
	pace    *rate.Limiter
}

func newChat(c *connection) *chat {
	format, pace := notify.Plain, rate.NewLimiter(rate.Inf, 0)
	switch c.Kind { // each takes a short burst, and then about one a second
	case "slack":
		format, pace = notify.Slack, rate.NewLimiter(1, 4)
	case "teams":
		format, pace = notify.Teams, rate.NewLimiter(1, 4)
	}
	return &chat{c, &notify.Channel{Format: format, Address: c.WebhookURL, Key: c.Secret, AllowHTTP: c.AllowHTTP}, pace}
}

// Plan implements [desk.Outlet]. Its keys make one message of each hop, however often the ticket is decided on.
func (c *chat) Plan(change desk.Change) []store.Action {
	r := &change.Record
	m := notify.Message{At: change.Event.Logged, Ticket: r.ID, Title: output.Excerpt(cmp.Or(r.Title, r.Description), 200), Link: c.hub.link(r)}
	decision, assigns := isAssignment(change)
	if decision != nil {
		m.Expert, m.Probability, m.Reason = decision.Expert, decision.Probability, decision.Reason
	}
	step := fmt.Sprintf("%d.%d", r.Round, len(r.Route))
	switch {
	case assigns:
		m.Event, m.Expert, m.Reason = notify.Assigned, r.Expert, cmp.Or(m.Reason, "chosen by "+change.Event.Actor)
		step += fmt.Sprint(".", r.Route[len(r.Route)-1].At.UnixMicro())
	case decision == nil || r.Backlog:
		return nil
	case decision.Action == dispatch.Escalate:
		m.Event = notify.Escalated
	case decision.Action == dispatch.Fallback && r.Stage == dispatch.InFallback:
		m.Event = notify.Fallback
	case decision.Action == dispatch.Suggest && c.Suggestions && r.Expert == "":
		m.Event = notify.Suggested
	default:
		return nil
	}
	if !c.takes(m.Expert, change.Secrets) {
		return nil
	}
	// A restored desk may number a ticket anew, but not also at the same instant.
	m.ID = fmt.Sprintf("%s/%s/%d.%d/%s", c.name, m.Event, r.Number, r.Created.Unix(), step)
	payload, _ := json.Marshal(m) // it holds only text, finite numbers and the present time
	return []store.Action{{Key: m.ID, Payload: payload}}
}

// takes reports whether the channel is for an expert, and is cleared for a ticket's confidential teams.
func (c *chat) takes(expert string, secrets []string) bool {
	lists := func(team string) bool {
		return slices.ContainsFunc(c.Teams, func(own string) bool { return dispatch.Key(own) == dispatch.Key(team) })
	}
	covers := func(team string) bool { return c.hub.Desk.Directory().Covers(team, expert) }
	return !slices.ContainsFunc(secrets, func(team string) bool { return !lists(team) }) && (len(c.Teams) == 0 || slices.ContainsFunc(c.Teams, covers))
}

// link leads to where a ticket is worked on.
func (h *Hub) link(r *store.Record) string {
	for _, f := range h.feeds {
		if r.Source == f.caller().Name {
			return f.client.Link(f.theirs(r.ID))
		}
	}
	return h.Console + "/queue/ticket?id=" + url.QueryEscape(r.ID)
}

// Make implements [desk.Outlet].
func (c *chat) Make(ctx context.Context, action store.Action) error {
	var m notify.Message
	if err := json.Unmarshal(action.Payload, &m); err != nil {
		return fmt.Errorf("%w: %w", desk.ErrGiveUp, err)
	}
	if err := c.pace.Wait(ctx); err != nil {
		return err
	}
	// While it waited, the ticket may have ended, gone to someone else, or become confidential.
	story, err := c.hub.Desk.Ticket(ctx, desk.Caller{Role: desk.Viewer, Teams: c.Teams}, m.Ticket)
	if err != nil && !errors.Is(err, desk.ErrNotFound) {
		return err
	}
	roster := c.hub.Desk.Directory()
	if err != nil || story.Status != ticket.Open || m.Event == notify.Assigned && !roster.Covers(m.Expert, story.Expert) {
		return skip("the ticket has moved on")
	}
	member := ""
	for name, id := range c.Mentions {
		if dispatch.Key(roster.Canonical(name)) == dispatch.Key(m.Expert) {
			member = id
		}
	}
	// A stop lets the message finish: one that is cut off may have arrived, and would be sent again.
	m.Repeat = action.Attempts > 1
	err = c.channel.Send(context.WithoutCancel(ctx), m, member)
	if c.report(err); remote.Final(err) {
		return fmt.Errorf("%w: %w", desk.ErrGiveUp, err)
	}
	return err
}
