package servicenow

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/tracker"
)

// Client is a [tracker.Client] for one table of tasks, such as incident.
type Client struct {
	API     *remote.Client
	Mapping tracker.Mapping
	Table   string
	// Filter is an encoded query that narrows the table.
	Filter string
	// SkipHistory does without sys_audit and sys_journal_field, and so without routes and notes.
	SkipHistory bool

	login atomic.Pointer[string]
	names sync.Map // by table, field and value
}

func (c *Client) self(ctx context.Context) (string, error) {
	if login := c.login.Load(); login != nil {
		return *login, nil
	}
	users, err := c.page(ctx, "sys_user", "sys_id=javascript:gs.getUserID()", "user_name", 0, 2)
	if err != nil {
		return "", err
	} else if len(users.rows) != 1 {
		return "", errors.New("the account cannot read its own record in sys_user")
	}
	c.login.Store(new(users.rows[0].Get("user_name").Text()))
	return *c.login.Load(), nil
}

// Now implements [tracker.Client].
func (c *Client) Now(ctx context.Context) (time.Time, error) {
	_, err := c.self(ctx)
	return c.API.Now(), err
}

// holder names the field that is routed, and the table that it refers to.
func (c *Client) holder() (field, table string) {
	if c.Mapping.Kind == tracker.Group {
		return "assignment_group", "sys_user_group"
	}
	return "assigned_to", "sys_user"
}

// Find implements [tracker.Client].
func (c *Client) Find(ctx context.Context, _, expert string) (string, error) {
	name := tracker.Search(expert)
	if !isLiteral(name) {
		return "", tracker.ErrNoAccount
	}
	_, table := c.holder()
	query := "active=true^name=" + name
	if table == "sys_user" {
		query += "^ORuser_name=" + name + "^ORemail=" + name
	}
	found, err := c.page(ctx, table, query, "sys_id,name,user_name,email", 0, tracker.PageSize)
	if err != nil {
		return "", err
	}
	var candidates []tracker.Candidate
	for _, row := range found.rows {
		candidates = append(candidates, tracker.Candidate{
			Account: row.Get("sys_id").Text(), Names: []string{row.Get("name").Text(), row.Get("user_name").Text(), row.Get("email").Text()},
		})
	}
	return tracker.Pick(expert, candidates)
}

// Assign implements [tracker.Client].
func (c *Client) Assign(ctx context.Context, issue *tracker.Issue, account string) error {
	field, _ := c.holder()
	return c.patch(ctx, issue, field, account)
}

// Note writes a work note. ServiceNow would run what stands in [code] tags as HTML.
func (c *Client) Note(ctx context.Context, issue *tracker.Issue, text string) error {
	return c.patch(ctx, issue, "work_notes", strings.NewReplacer("[", "(", "]", ")").Replace(text))
}

func (c *Client) patch(ctx context.Context, issue *tracker.Issue, field, value string) error {
	address := c.API.URL(tableAPI+c.Table+"/"+url.PathEscape(issue.Key), url.Values{"sysparm_fields": {"sys_id"}})
	return c.API.Write(ctx, http.MethodPatch, address, map[string]string{field: value})
}

// Link implements [tracker.Client].
func (c *Client) Link(id string) string {
	return c.API.URL("/"+c.Table+".do", url.Values{"sysparm_query": {"number=" + id}})
}

// Check implements [tracker.Client].
func (c *Client) Check(ctx context.Context, need tracker.Rights) []tracker.Finding {
	login, err := c.self(ctx)
	if err != nil {
		return []tracker.Finding{tracker.Tried("sign in", err, "Check url and token. New instances refuse passwords: use an API key or OAuth.")}
	}
	field, holders := c.holder()
	findings := []tracker.Finding{{Test: "sign in as " + login}}
	tables := [][2]string{{c.Table, c.Filter}, {holders, ""}, {"sys_audit", "tablename=" + c.Table}, {"sys_journal_field", "element=work_notes"}}
	for i, table := range tables {
		mend := "Give the account a role that may read it and its fields, such as sn_incident_read."
		if i >= 2 && c.SkipHistory {
			break
		} else if i >= 2 {
			mend = "Give the account a read rule for it, or set skip_history: true to do without routes, notes and undo."
		}
		found, err := c.page(ctx, table[0], table[1], "", 0, tracker.PageSize/10)
		if err == nil && len(found.rows) == 0 && found.total > 0 {
			err = errHidden(table[0])
		} else if err == nil && len(found.rows) > 0 && i == 0 {
			err = c.checkFields(found.rows[0])
		}
		findings = append(findings, tracker.Tried("read "+table[0], err, mend))
	}
	if need.Assign {
		findings = append(findings, tracker.Finding{
			Test: "write " + field, Mend: fmt.Sprintf("Only a write can tell. It takes a role that may write to %s, such as sn_incident_write.", c.Table),
		})
	}
	return findings
}
