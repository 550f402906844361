package github

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
)

// Client is a [tracker.Client] for one repository.
type Client struct {
	API        *remote.Client
	Mapping    tracker.Mapping
	Repository string

	login atomic.Pointer[string]
}

func (c *Client) url(path string, query url.Values) string {
	return c.API.URL("/repos/"+c.Repository+path, query)
}

func (c *Client) self(ctx context.Context) (string, error) {
	if login := c.login.Load(); login != nil {
		return *login, nil
	}
	user, err := c.API.Get(ctx, c.API.URL("/user", nil))
	if err == nil {
		c.login.Store(new(user.Get("login").Text()))
	}
	return user.Get("login").Text(), err
}

// Now implements [tracker.Client].
func (c *Client) Now(ctx context.Context) (time.Time, error) {
	_, err := c.self(ctx)
	return c.API.Now(), err
}

// List goes by the time of filing. Its cursor is GitHub's own link, as numbered pages end at 100.
func (c *Client) List(ctx context.Context, q tracker.Query) (page tracker.Page, err error) {
	query := url.Values{"state": {"all"}, "sort": {"created"}, "direction": {"asc"}, "per_page": {strconv.Itoa(tracker.PageSize)}}
	if !q.Since.IsZero() {
		query.Set("since", q.Since.UTC().Format(time.RFC3339))
	}
	reply, err := c.list(ctx, cmp.Or(q.Cursor, c.url("/issues", query)))
	if err != nil {
		return page, err
	}
	for _, record := range reply.Array() {
		if record.Get("pull_request").Exists() || q.Has(record.Get("number").String(), dates.Lenient(record.Get("updated_at").Text())) {
			continue
		}
		issue, err := c.complete(ctx, record)
		if remote.Is(err, http.StatusNotFound, http.StatusGone) { // deleted since it was listed
			continue
		} else if err != nil {
			return page, err
		}
		page.Issues = append(page.Issues, issue)
	}
	page.Next = reply.Next()
	return page, nil
}

func (c *Client) list(ctx context.Context, address string) (remote.Reply, error) {
	reply, err := c.API.Get(ctx, address)
	if err == nil && (!reply.IsArray() || reply.Next() == address) {
		err = errors.New("the answer is not a page of a GitHub list")
	}
	return reply, err
}

// Read implements [tracker.Client].
func (c *Client) Read(ctx context.Context, id string) (*tracker.Issue, error) {
	reply, err := c.API.Get(ctx, c.url("/issues/"+url.PathEscape(id), nil))
	if err != nil {
		return nil, err
	}
	if reply.Get("number").String() != id { // a redirect to the repository that has it now
		return nil, &remote.Error{Status: http.StatusGone, Detail: "the issue was transferred"}
	}
	return c.complete(ctx, reply.Value)
}

// complete adds the timeline, which holds both comments and assignments, and so saves a request.
func (c *Client) complete(ctx context.Context, record jsontree.Value) (*tracker.Issue, error) {
	self, err := c.self(ctx)
	if err != nil {
		return nil, err
	}
	id := record.Get("number").String()
	var comments, events []jsontree.Value
	var trace tracker.Trace
	for next := c.url("/issues/"+id+"/timeline", url.Values{"per_page": {"100"}}); next != ""; {
		reply, err := c.list(ctx, next)
		if err != nil {
			return nil, err
		}
		for _, event := range reply.Array() {
			switch at := event.Get("created_at").Text(); event.Get("event").Text() {
			case "commented":
				comments = append(comments, event)
				continue
			case "assigned", "unassigned":
				trace.Handed, trace.Ours = dates.Lenient(at), cmp.Or(event.Get("assigner.login").Text(), event.Get("actor.login").Text()) == self
			case "closed", "reopened":
				trace.Moved = dates.Lenient(at)
			}
			events = append(events, event)
		}
		next = reply.Next()
	}
	row := rowWith(record, comments, events)
	row.Set("assignees", holderAfter(record, events))
	return c.Mapping.Issue(id, row, trace), nil
}

// holderAfter brings a record's first assignee up to date with the timeline, which was read later.
func holderAfter(record jsontree.Value, events []jsontree.Value) string {
	holder, updated := cmp.Or(record.Get("assignees").First().Get("login").Text(), record.Get("assignee.login").Text()), dates.Lenient(record.Get("updated_at").Text())
	for _, event := range events {
		switch kind, login := event.Get("event").Text(), event.Get("assignee.login").Text(); {
		case dates.Lenient(event.Get("created_at").Text()).Before(updated):
		case kind == "unassigned" && login == holder:
			holder = ""
		case kind == "assigned" && holder == "":
			holder = login
		}
	}
	return holder
}

// Find implements [tracker.Client].
func (c *Client) Find(ctx context.Context, _, expert string) (string, error) {
	err := c.API.Probe(ctx, c.url("/assignees/"+url.PathEscape(expert), nil))
	if remote.Is(err, http.StatusNotFound) {
		err = tracker.ErrNoAccount
	}
	return expert, err
}

// Assign adds one and removes the other. Replacing the list could drop someone whom a person has just added.
func (c *Client) Assign(ctx context.Context, issue *tracker.Issue, login string) (err error) {
	address := c.url("/issues/"+url.PathEscape(issue.ID)+"/assignees", nil)
	if issue.Holder != "" {
		err = c.API.Write(ctx, http.MethodDelete, address, map[string][]string{"assignees": {issue.Holder}})
	}
	if err != nil || login == "" {
		return err
	}
	return c.API.Write(ctx, http.MethodPost, address, map[string][]string{"assignees": {login}})
}

// Note leaves a comment that every reader of the issue sees. In a code block, nothing mentions or links.
func (c *Client) Note(ctx context.Context, issue *tracker.Issue, text string) error {
	const fence = "```"
	body := fence + "\n" + strings.ReplaceAll(text, fence[:1], "'") + "\n" + fence
	return c.API.Write(ctx, http.MethodPost, c.url("/issues/"+url.PathEscape(issue.ID)+"/comments", nil), map[string]string{"body": body})
}

// Link implements [tracker.Client].
func (c *Client) Link(id string) string {
	site := strings.Replace(strings.TrimSuffix(c.API.URL("", nil), "/api/v3"), "://api.", "://", 1)
	return site + "/" + c.Repository + "/issues/" + url.PathEscape(id)
}

// Check implements [tracker.Client].
func (c *Client) Check(ctx context.Context, need tracker.Rights) []tracker.Finding {
	login, err := c.self(ctx)
	if err != nil {
		return []tracker.Finding{tracker.Tried("sign in", err, "Check url and token. Enterprise Server's url ends in /api/v3.")}
	}
	repository, err := c.API.Get(ctx, c.url("", nil))
	if err == nil {
		_, err = c.list(ctx, c.url("/issues", url.Values{"per_page": {"1"}}))
	}
	findings := []tracker.Finding{
		{Test: "sign in as " + login},
		tracker.Tried("read the issues of "+c.Repository, err, "Check the name, and give the token this repository with Issues: read."),
	}
	if err != nil || !need.Assign {
		return findings
	}
	if !repository.Get("permissions.push").Bool() {
		return append(findings, tracker.Tried("assign issues", errors.New("the account may not push, so GitHub would drop its assignments"), "Give it the Write role."))
	}
	return append(findings, tracker.Finding{Test: "assign issues", Mend: "The account may. Whether the token has Issues: write shows only at the first write."})
}
