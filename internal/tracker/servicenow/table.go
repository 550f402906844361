package servicenow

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

const tableAPI = "/api/now/table/"

// rows is one page of a table. Access rules take rows out of it after the limit is applied,
// so only more tells whether it is the last. total counts the hidden rows too.
type rows struct {
	rows  []jsontree.Value
	total int
	more  bool
}

// page reads the named fields as they are stored or, if none is named, all fields in both their forms.
func (c *Client) page(ctx context.Context, table, query, fields string, offset, limit int) (rows, error) {
	params := url.Values{
		"sysparm_query": {query}, "sysparm_offset": {strconv.Itoa(offset)}, "sysparm_limit": {strconv.Itoa(limit)}, "sysparm_exclude_reference_link": {"true"},
	}
	if fields == "" {
		params.Set("sysparm_display_value", "all")
	} else {
		params.Set("sysparm_fields", fields)
	}
	reply, err := c.API.Get(ctx, c.API.URL(tableAPI+table, params))
	result := reply.Get("result")
	if err == nil && !result.IsArray() {
		err = errors.New("the answer is not a ServiceNow table")
	}
	if err != nil {
		return rows{}, fmt.Errorf("reading %s: %w", table, err)
	}
	total, _ := strconv.Atoi(reply.Header.Get("X-Total-Count")) // without it, the link tells
	return rows{result.Array(), total, offset+limit < total || reply.Next() != ""}, nil
}

// among reads the rows whose field has one of some values. Should ServiceNow drop that term, it
// stops at once, and does not read the whole table.
func (c *Client) among(ctx context.Context, table, field string, values []string, rest, fields string) (all []jsontree.Value, err error) {
	const limit = 1000
	for chunk := range slices.Chunk(values, tracker.PageSize) {
		for offset, more := 0, true; more; offset += limit {
			found, err := c.page(ctx, table, field+"IN"+strings.Join(chunk, ",")+rest, field+","+fields, offset, limit)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(found.rows, func(row jsontree.Value) bool {
				return !slices.ContainsFunc(chunk, func(value string) bool { return strings.EqualFold(value, row.Get(field).Text()) })
			}) {
				return nil, fmt.Errorf("the account may not read or search %s.%s", table, field)
			}
			all, more = append(all, found.rows...), found.more
		}
	}
	return all, nil
}

func errHidden(table string) error {
	return fmt.Errorf("access rules hide the rows of %s from the account", table)
}

// isLiteral reports whether a value can stand in a query, which has no escapes, and runs scripts.
func isLiteral(value string) bool {
	return value != "" && !strings.ContainsAny(value, "^\r\n") && !strings.Contains(strings.ToLower(value), "javascript:")
}

// checkFields refuses a record that lacks a field which is needed, or which the filter names.
// ServiceNow drops a term that it does not understand, and would give other teams' tickets.
func (c *Client) checkFields(record jsontree.Value) error {
	holder, _ := c.holder()
	for term := range strings.SplitSeq("number^sys_updated_on^short_description^state^"+holder+"^"+c.Filter, "^") {
		term = strings.TrimPrefix(term, "OR")
		field := term[:len(term)-len(strings.TrimLeft(term, "abcdefghijklmnopqrstuvwxyz0123456789_"))]
		if term != "" && term != "EQ" && !record.Get(field).Exists() {
			return fmt.Errorf("%s has no field that the account can read for %q", c.Table, term)
		}
	}
	return nil
}

// cursor is the last number read, with the count of hidden rows that are known to follow it.
type cursor struct {
	After string `json:"after,omitempty"`
	Skip  int    `json:"skip,omitempty"`
}

// List goes by number. It asks for so many minutes ago, as a written time may be read in the account's zone.
func (c *Client) List(ctx context.Context, q tracker.Query) (page tracker.Page, err error) {
	var at cursor
	_ = json.Unmarshal([]byte(q.Cursor), &at) // the first page has none
	now, err := c.Now(ctx)
	if err != nil {
		return page, err
	}
	var terms []string
	if c.Filter != "" {
		terms = append(terms, strings.TrimSuffix(c.Filter, "^EQ"))
	}
	if !q.Since.IsZero() {
		terms = append(terms, fmt.Sprintf("sys_updated_onRELATIVEGT@minute@ago@%d", max(now.Sub(q.Since), 0)/time.Minute+2))
	}
	if at.After != "" {
		terms = append(terms, "number>"+at.After)
	}
	found, err := c.page(ctx, c.Table, strings.Join(append(terms, "ORDERBYnumber"), "^"), "", at.Skip, tracker.PageSize)
	if err != nil {
		return page, err
	}
	next := cursor{at.After, at.Skip + tracker.PageSize - tracker.PageSize/10} // pages overlap, lest a deletion shift a row out of both
	var fresh []jsontree.Value
	for _, record := range found.rows {
		if err := c.checkFields(record); err != nil {
			return page, err
		}
		number := stored(record, "number")
		if number == at.After && number != "" {
			return page, fmt.Errorf("the account may not search %s by number", c.Table)
		} else if isLiteral(number) {
			next = cursor{After: number}
		}
		if !q.Has(number, dates.Lenient(stored(record, "sys_updated_on"))) {
			fresh = append(fresh, record)
		}
	}
	if found.more {
		encoded, _ := json.Marshal(next) // it holds only text and a number
		page.Next = string(encoded)
	}
	page.Issues, err = c.complete(ctx, fresh)
	return page, err
}

// Read implements [tracker.Client].
func (c *Client) Read(ctx context.Context, id string) (*tracker.Issue, error) {
	missing := &remote.Error{Status: http.StatusNotFound, Detail: "there is no single record of that number"}
	if !isLiteral(id) {
		return nil, missing
	}
	found, err := c.page(ctx, c.Table, "number="+id, "", 0, 2)
	if err != nil {
		return nil, err
	} else if len(found.rows) != 1 || stored(found.rows[0], "number") != id {
		return nil, missing
	}
	if err := c.checkFields(found.rows[0]); err != nil {
		return nil, err
	}
	issues, err := c.complete(ctx, found.rows)
	if err != nil {
		return nil, err
	}
	return issues[0], nil
}

func stored(record jsontree.Value, field string) string { return record.Get(field + ".value").Text() }
