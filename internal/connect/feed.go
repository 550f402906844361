package connect

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/github"
	"github.com/firsthop/firsthop/internal/tracker/jira"
	"github.com/firsthop/firsthop/internal/tracker/servicenow"
	"github.com/firsthop/firsthop/ticket"
)

// feed is a connection to a tracker.
type feed struct {
	*connection
	client tracker.Client
	// wake asks for a poll. known belongs to the polls, and spares them what they have read before.
	wake  chan struct{}
	known map[string]time.Time
	// pace spaces writes out, and locks keep those to one ticket in order.
	pace     *rate.Limiter
	locks    [64]sync.Mutex
	lockSeed maphash.Seed
}

func newFeed(c *connection) (*feed, error) {
	client, err := NewClient(c.Connection)
	pace := rate.NewLimiter(10, 10)
	if strings.HasPrefix(c.URL, "https://") && c.Kind == "github" { // it asks for a second between writes
		pace = rate.NewLimiter(rate.Every(2*time.Second), 1)
	}
	return &feed{connection: c, client: client, wake: make(chan struct{}, 1), known: map[string]time.Time{}, pace: pace, lockSeed: maphash.MakeSeed()}, err
}

// NewClient makes the client for a tracker's settings.
func NewClient(c config.Connection) (tracker.Client, error) {
	credentials := remote.Credentials{Secret: c.Token, User: c.User, ClientID: c.ClientID}
	if c.Kind == "servicenow" {
		credentials.Header, credentials.TokenPath = "x-sn-apikey", "/oauth_token.do"
	}
	api, err := remote.New(c.URL, credentials)
	mapping := tracker.Mapping{Kind: c.Expert, Hints: c.Hints()}
	switch c.Kind {
	case "servicenow":
		return &servicenow.Client{API: api, Mapping: mapping, Table: cmp.Or(c.Table, "incident"), Filter: c.Filter, SkipHistory: c.SkipHistory}, err
	case "github":
		return &github.Client{API: api, Mapping: mapping, Repository: c.Repository}, err
	}
	return &jira.Client{API: api, Mapping: mapping, Cloud: c.Kind == "jira", Projects: c.Projects, Filter: c.Filter, Restricted: c.Restricted, Site: c.Site}, err
}

// theirs is the tracker's id for a ticket.
func (f *feed) theirs(id string) string { return strings.TrimPrefix(id, f.Prefix) }

// isInbox reports whether an assignee only stands for "not yet routed".
func (f *feed) isInbox(name string) bool {
	return slices.ContainsFunc(f.Inbox, func(inbox string) bool { return dispatch.Key(inbox) == dispatch.Key(name) })
}

// holder is the expert who has an issue. An inbox is none, until one of its people takes the issue up.
func (f *feed) holder(issue *tracker.Issue) string {
	if f.isInbox(issue.Holder) && (f.Expert != tracker.Group || !issue.Busy) {
		return ""
	}
	return issue.Holder
}

// asReport gives an issue as the desk takes it. Those filed before since, or all if that is zero, are backlog.
func (f *feed) asReport(issue *tracker.Issue, since time.Time) dispatch.Report {
	report := dispatch.Report{
		Ticket: issue.Ticket, Updated: issue.Updated, Backlog: since.IsZero() || issue.Created.Before(since), Echo: f.Assign && issue.Ours && !issue.Worked,
	}
	t := &report.Ticket
	if t.ID = f.Prefix + t.ID; t.Status == ticket.Open && f.holder(issue) == "" {
		report.Unassigned = true
	}
	if t.Status == ticket.Open && !f.isInbox(f.holder(issue)) {
		t.Route = slices.DeleteFunc(slices.Clone(t.Route), func(hop ticket.Hop) bool { return f.isInbox(hop.Expert) })
	}
	return report
}

// take gives the desk an issue's newest state. An expert who sets to work in the tracker has accepted the ticket.
func (f *feed) take(ctx context.Context, issue *tracker.Issue, since time.Time) error {
	record, _, err := f.hub.Desk.Upsert(ctx, f.caller(), f.asReport(issue, since))
	if err == nil && record.Stage == dispatch.Assigned && issue.Worked && f.same(issue.Holder, record.Expert) {
		_, err = f.hub.Desk.Accept(ctx, f.caller(), record.ID, dispatch.Step{Expert: record.Expert})
	}
	return err
}

// same reports whether two names are one expert's.
func (f *feed) same(a, b string) bool {
	roster := f.hub.Desk.Directory()
	return dispatch.Key(roster.Canonical(a)) == dispatch.Key(roster.Canonical(b))
}
