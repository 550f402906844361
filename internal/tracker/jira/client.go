package jira

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/tracker"
)

// Client is a [tracker.Client] for some projects of one site.
type Client struct {
	API     *remote.Client
	Mapping tracker.Mapping
	// Cloud is false for Data Center.
	Cloud    bool
	Projects []string
	// Filter is JQL that narrows the projects' issues.
	Filter string
	// Restricted takes issues with a security level too, and comments for a group or role.
	Restricted bool
	// Site is where people open issues, if not at the API's address.
	Site string

	account atomic.Pointer[string]
	names   sync.Map // by id
}

var errAnonymous = &remote.Error{Status: http.StatusUnauthorized, Detail: "Jira answered as it would a stranger"}

func (c *Client) url(path string, query url.Values) string {
	if c.Cloud {
		return c.API.URL("/rest/api/3"+path, query)
	}
	return c.API.URL("/rest/api/2"+path, query)
}

// get sees through the 200 with which Jira may answer bad credentials.
func (c *Client) get(ctx context.Context, path string, query url.Values) (jsontree.Value, error) {
	reply, err := c.API.Get(ctx, c.url(path, query))
	if reason := reply.Header.Get("X-Seraph-LoginReason"); strings.Contains(reason, "FAILED") || strings.Contains(reason, "DENIED") {
		err = errAnonymous
	}
	if remote.Is(err, http.StatusBadRequest, http.StatusNotFound) && path != "/myself" { // a stranger is told that nothing exists
		_, refused := c.signIn(ctx)
		err = cmp.Or(refused, err)
	}
	return reply.Value, err
}

func (c *Client) signIn(ctx context.Context) (jsontree.Value, error) {
	user, err := c.get(ctx, "/myself", nil)
	if err == nil && userID(user) == "" {
		err = errAnonymous
	} else if err == nil {
		c.account.Store(new(userID(user)))
	}
	return user, err
}

func (c *Client) self(ctx context.Context) (string, error) {
	if account := c.account.Load(); account != nil {
		return *account, nil
	}
	user, err := c.signIn(ctx)
	return userID(user), err
}

// Now implements [tracker.Client].
func (c *Client) Now(ctx context.Context) (time.Time, error) {
	_, err := c.self(ctx)
	return c.API.Now(), err
}

// accountKey is what an assignment names a user by.
func (c *Client) accountKey() string {
	if c.Cloud {
		return "accountId"
	}
	return "name"
}

// Find implements [tracker.Client].
func (c *Client) Find(ctx context.Context, id, expert string) (string, error) {
	by := map[bool]string{true: "query", false: "username"}[c.Cloud]
	users, err := c.get(ctx, "/user/assignable/search", url.Values{"issueKey": {id}, by: {tracker.Search(expert)}, "maxResults": {"1000"}})
	if err != nil {
		return "", err
	}
	var candidates []tracker.Candidate
	for _, user := range users.Array() {
		candidates = append(candidates, tracker.Candidate{
			Account: user.Get(c.accountKey()).Text(), Names: []string{tracker.Label(user), user.Get("displayName").Text(), user.Get("emailAddress").Text()},
		})
	}
	return tracker.Pick(expert, candidates)
}

// Assign implements [tracker.Client].
func (c *Client) Assign(ctx context.Context, issue *tracker.Issue, account string) error {
	body := map[string]any{c.accountKey(): account}
	if account == "" {
		body[c.accountKey()] = nil
	}
	return c.API.Write(ctx, http.MethodPut, c.url("/issue/"+url.PathEscape(issue.ID)+"/assignee", nil), body)
}

// Note is marked as internal, or Service Management would show it to the customer.
func (c *Client) Note(ctx context.Context, issue *tracker.Issue, text string) error {
	type object = map[string]any
	var body any = "{noformat}\n" + strings.NewReplacer("{", "(", "}", ")").Replace(text) + "\n{noformat}"
	if c.Cloud {
		body = object{"type": "doc", "version": 1, "content": []object{{"type": "codeBlock", "content": []object{{"type": "text", "text": text}}}}}
	}
	comment := object{"body": body, "properties": []object{{"key": "sd.public.comment", "value": object{"internal": true}}}}
	return c.API.Write(ctx, http.MethodPost, c.url("/issue/"+url.PathEscape(issue.ID)+"/comment", nil), comment)
}

// Link implements [tracker.Client].
func (c *Client) Link(id string) string {
	return cmp.Or(strings.TrimSuffix(c.Site, "/"), c.API.URL("", nil)) + "/browse/" + url.PathEscape(id)
}

// Check implements [tracker.Client].
func (c *Client) Check(ctx context.Context, need tracker.Rights) []tracker.Finding {
	user, err := c.signIn(ctx)
	if err != nil {
		return []tracker.Finding{tracker.Tried("sign in", err, "Check url and token. Cloud is kind jira, with a user; Data Center is kind jira-dc.")}
	}
	findings := []tracker.Finding{{Test: "sign in as " + tracker.Label(user)}}
	for _, project := range c.Projects {
		granted, failure := c.get(ctx, "/mypermissions", url.Values{"projectKey": {project}, "permissions": {"BROWSE_PROJECTS,ASSIGN_ISSUES,ADD_COMMENTS"}})
		for _, right := range []struct {
			key, name string
			needed    bool
		}{{"BROWSE_PROJECTS", "Browse Projects", true}, {"ASSIGN_ISSUES", "Assign Issues", need.Assign}, {"ADD_COMMENTS", "Add Comments", need.Note}} {
			err := failure
			if err == nil && !granted.Get("permissions."+right.key+".havePermission").Bool() {
				err = errors.New("the account lacks this permission")
			}
			if right.needed {
				findings = append(findings, tracker.Tried(fmt.Sprintf("%s in %s", right.name, project), err, "Check the project's key and its permission scheme."))
			}
		}
	}
	_, err = c.search(ctx, time.Time{}, cursor{}, 1)
	return append(findings, tracker.Tried("search issues", err, "Check projects and filter."))
}
