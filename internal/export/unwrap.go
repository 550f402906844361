package export

import (
	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/bugzilla"
	"github.com/firsthop/firsthop/internal/tracker/github"
	"github.com/firsthop/firsthop/internal/tracker/jira"
	"github.com/firsthop/firsthop/internal/tracker/markup"
	"github.com/firsthop/firsthop/internal/tracker/servicenow"
	"github.com/firsthop/firsthop/internal/tracker/zammad"
	"github.com/firsthop/firsthop/internal/tracker/zendesk"
)

// services lists the records that need more than flattening.
var services = [...]struct {
	is  func(jsontree.Value) bool
	row func(jsontree.Value) tracker.Row
}{
	{jira.Is, jira.Row},
	{servicenow.Is, servicenow.Row},
	{github.IsEvent, github.EventRow},
	{github.Is, github.Row},
	{zendesk.IsAudit, zendesk.AuditRow},
	{zendesk.Is, zendesk.Row},
	{bugzilla.Is, bugzilla.Row},
	{zammad.Is, zammad.Row},
}

// records gives a value itself or, if it is a page or some other wrapping, the tickets inside it.
func records(v jsontree.Value) (found []jsontree.Value) {
	if v.IsArray() {
		for _, item := range v.Array() {
			found = append(found, records(item)...)
		}
		return found
	}
	if v.IsObject() && !hasKey(v, tracker.NamesID) && !hasKey(v, tracker.NamesText) && !envelope(v).Exists() && !markup.IsADF(v) {
		if found = ticketsWithin(v); found != nil {
			return found
		}
	}
	return []jsontree.Value{v}
}

// ticketsWithin finds the outermost objects that have a title or a description.
func ticketsWithin(v jsontree.Value) (found []jsontree.Value) {
	for _, inner := range v.All() {
		switch {
		case jira.Is(inner), inner.IsObject() && hasKey(inner, tracker.NamesText) && (v.IsArray() && !inner.Get("text").Exists() || hasKey(inner, tracker.NamesID)):
			found = append(found, inner)
		default:
			found = append(found, ticketsWithin(inner)...)
		}
	}
	return found
}

func hasKey(object jsontree.Value, wanted func(key string) bool) bool {
	for key, value := range object.All() {
		if wanted(key) && !value.IsArray() && tracker.Label(value) != "" {
			return true
		}
	}
	return false
}

// envelope gives the ticket that a webhook's payload carries, if it is one.
func envelope(payload jsontree.Value) jsontree.Value {
	for _, path := range [...]string{"issue", "ticket", "object_attributes", "event.data", "result"} {
		if inner := payload.Get(path); inner.IsObject() && hasKey(inner, tracker.NamesID) && !hasKey(payload, tracker.NamesText) {
			return inner
		}
	}
	return jsontree.Value{}
}

func flattenRecord(record jsontree.Value) tracker.Row {
	for _, service := range services {
		if service.is(record) {
			return service.row(record)
		}
	}
	if markup.IsADF(record) {
		return tracker.Row{Skip: "a text in Atlassian's document format"}
	}
	inner := envelope(record)
	if !inner.Exists() {
		return tracker.Flatten(record)
	}
	row := flattenRecord(inner)
	if assignees := tracker.Label(record.Get("assignees")); assignees != "" { // GitLab sends them beside the issue
		row.Set("assignees", assignees)
	}
	if article := record.Get("article"); article.IsObject() {
		zammad.AddArticle(&row, article)
	}
	return row
}
