// Package zammad reads the tickets of Zammad's API and webhooks.
package zammad

import (
	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
)

// Is reports whether a JSON record is a ticket.
func Is(record jsontree.Value) bool {
	return record.Get("owner_id").Exists() && record.Get("state_id").Exists()
}

// Row flattens a ticket.
func Row(record jsontree.Value) tracker.Row {
	row := tracker.Flatten(record)
	if record.Get("owner_id").Int() == 1 { // the user who stands for nobody
		row.Set("owner_id", "")
	}
	return row
}

// AddArticle takes the description from the message that a webhook sends beside the ticket.
func AddArticle(row *tracker.Row, article jsontree.Value) {
	body := article.Get("body").Text()
	if article.Get("content_type").Text() == "text/html" {
		body = "<div>" + body + "</div>"
	}
	row.Set("article.body", body)
}
