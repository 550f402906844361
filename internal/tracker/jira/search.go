package jira

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
)

// wanted must be named, as Cloud's search gives only ids by default.
const wanted = "summary,description,issuetype,priority,components,project,status,resolution,resolutiondate,assignee,reporter,creator,created,updated,comment,security"

// cutChangelog is where Cloud ends the changelog in an issue or a search.
const cutChangelog = 40

// cursor goes by the minute of filing, which no change or deletion shifts. Jira's own paging serves only within a minute.
type cursor struct {
	Filed  int64  `json:"filed,omitempty"`
	Token  string `json:"token,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

// search gives times as milliseconds since 1970. A written time would be read in the account's own zone.
func (c *Client) search(ctx context.Context, since time.Time, at cursor, size int) (jsontree.Value, error) {
	jql := `project in ("` + strings.Join(c.Projects, `", "`) + `")`
	if c.Filter != "" {
		jql += " AND (" + c.Filter + ")"
	}
	if !since.IsZero() {
		jql += fmt.Sprintf(" AND updated >= %d", since.UnixMilli())
	}
	if at.Filed > 0 {
		jql += fmt.Sprintf(" AND created >= %d", at.Filed)
	}
	path, query := "/search/jql", url.Values{"jql": {jql + " ORDER BY created ASC, key ASC"}, "fields": {wanted}, "expand": {"changelog"}, "maxResults": {strconv.Itoa(size)}}
	if !c.Cloud {
		path, query["startAt"] = "/search", []string{strconv.Itoa(at.Offset)}
	} else if at.Token != "" {
		query.Set("nextPageToken", at.Token)
	}
	found, err := c.get(ctx, path, query)
	if at.Token != "" && remote.Is(err, http.StatusBadRequest) { // a token lasts a week
		return c.search(ctx, since, cursor{Filed: at.Filed}, size)
	} else if err == nil && !found.Get("issues").IsArray() {
		err = errors.New("the answer is not a Jira search")
	}
	return found, err
}

// List implements [tracker.Client].
func (c *Client) List(ctx context.Context, q tracker.Query) (page tracker.Page, err error) {
	var at cursor
	_ = json.Unmarshal([]byte(q.Cursor), &at) // the first page has none
	found, err := c.search(ctx, q.Since, at, tracker.PageSize)
	if err != nil {
		return page, err
	}
	records := found.Get("issues").Array()
	next := cursor{at.Filed, found.Get("nextPageToken").Text(), at.Offset + len(records)}
	more := next.Token != "" && !found.Get("isLast").Bool() || !c.Cloud && next.Offset < int(found.Get("total").Int())
	if len(records) == 0 {
		next.Offset += max(1, int(found.Get("maxResults").Int()))
	} else if filed := dates.Lenient(records[len(records)-1].Get("fields.created").Text()).Truncate(time.Minute).UnixMilli(); filed > at.Filed {
		next = cursor{Filed: filed}
	}
	for _, record := range records {
		if c.withheld(record.Get("fields.security")) || q.Has(record.Get("key").Text(), dates.Lenient(record.Get("fields.updated").Text())) {
			continue
		}
		issue, err := c.complete(ctx, record)
		if remote.Is(err, http.StatusNotFound) { // deleted since it was found
			continue
		} else if err != nil {
			return page, err
		}
		page.Issues = append(page.Issues, issue)
	}
	if !more { // the list may have ended only because the credentials have
		_, err = c.signIn(ctx)
		return page, err
	}
	if next.Token != "" && next.Token == at.Token {
		return page, errors.New("the search gives the same page again and again")
	}
	encoded, err := json.Marshal(next)
	page.Next = string(encoded)
	return page, err
}

// Read does not search, as the search lags behind writes.
func (c *Client) Read(ctx context.Context, id string) (*tracker.Issue, error) {
	record, err := c.get(ctx, "/issue/"+url.PathEscape(id), url.Values{"fields": {wanted}, "expand": {"changelog"}})
	if err != nil {
		return nil, err
	}
	if record.Get("key").Text() != id {
		return nil, &remote.Error{Status: http.StatusGone, Detail: "the issue was moved to another project"}
	} else if c.withheld(record.Get("fields.security")) {
		return nil, &remote.Error{Status: http.StatusGone, Detail: "the issue was given a security level"}
	}
	return c.complete(ctx, record)
}

// withheld takes what limits the readers of an issue or a comment. firsthop's viewers may not be among them.
func (c *Client) withheld(restriction jsontree.Value) bool {
	return restriction.IsObject() && !c.Restricted
}

// complete fetches what Jira has cut from an issue's comments and changelog.
func (c *Client) complete(ctx context.Context, record jsontree.Value) (*tracker.Issue, error) {
	self, err := c.self(ctx)
	id, changelog, commented := record.Get("key").Text(), record.Get("changelog"), record.Get("fields.comment")
	comments, histories := commented.Get("comments").Array(), changelog.Get("histories").Array()
	if err == nil && len(comments) < int(commented.Get("total").Int()) {
		comments, err = c.all(ctx, id, "comment", "comments")
	}
	if cut := len(histories) < int(changelog.Get("total").Int()); err == nil && c.Cloud && (cut || len(histories) >= cutChangelog) {
		histories, err = c.all(ctx, id, "changelog", "values")
	} else if err == nil && cut {
		changelog, err = c.get(ctx, "/issue/"+url.PathEscape(id), url.Values{"fields": {"updated"}, "expand": {"changelog"}})
		histories = changelog.Get("changelog.histories").Array()
	}
	if err != nil {
		return nil, err
	}
	comments = slices.DeleteFunc(comments, func(comment jsontree.Value) bool { return c.withheld(comment.Get("visibility")) })
	row := rowWith(record, comments, histories, true)
	if err := c.nameParties(ctx, &row); err != nil {
		return nil, err
	}
	var trace tracker.Trace
	for _, history := range histories {
		for _, item := range history.Get("items").Array() {
			switch at := history.Get("created").Text(); changed(item) {
			case "assignee":
				trace.Handed, trace.Ours = dates.Lenient(at), userID(history.Get("author")) == self
			case "status":
				trace.Moved = dates.Lenient(at)
			}
		}
	}
	return c.Mapping.Issue(id, row, trace), nil
}

// nameParties looks up those whom an issue names only in its changelog, which has no logins and no later names.
func (c *Client) nameParties(ctx context.Context, row *tracker.Row) error {
	for _, account := range row.Accounts {
		if !account.Second {
			c.names.Store(account.ID, account.Name)
		}
	}
	for _, account := range row.Accounts {
		if !account.Second {
			continue
		}
		name, known := c.names.Load(account.ID)
		if !known {
			user, err := c.get(ctx, "/user", url.Values{map[bool]string{true: "accountId", false: "key"}[c.Cloud]: {account.ID}})
			if err != nil && !remote.Is(err, http.StatusForbidden, http.StatusNotFound) {
				return err
			}
			name, _ = c.names.LoadOrStore(account.ID, tracker.Label(user))
		}
		row.Accounts = append(row.Accounts, tracker.Account{ID: account.ID, Name: name.(string)})
	}
	return nil
}

// all reads every page of one of an issue's lists.
func (c *Client) all(ctx context.Context, id, list, key string) (items []jsontree.Value, err error) {
	for {
		page, err := c.get(ctx, "/issue/"+url.PathEscape(id)+"/"+list, url.Values{"startAt": {strconv.Itoa(len(items))}, "maxResults": {"100"}})
		if err != nil {
			return nil, err
		}
		more := page.Get(key).Array()
		if items = append(items, more...); len(more) == 0 || len(items) >= int(page.Get("total").Int()) {
			return items, nil
		}
	}
}
