package tracker_test

import (
	"encoding/json"
	"testing"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/github"
	"github.com/firsthop/firsthop/internal/tracker/jira"
	"github.com/firsthop/firsthop/internal/tracker/servicenow"
)

func TestOneRecordOfEachService(t *testing.T) {
	for _, c := range []struct {
		row        func(jsontree.Value) tracker.Row
		kind       tracker.Kind
		text, want string
	}{
		{jira.Row, tracker.Person,
			`{"key":"IT-1","fields":{"summary":"VPN","description":"*down*","components":[{"name":"net"}],"issuetype":{"name":"Bug"}},
			"changelog":{"histories":[{"items":[{"field":"Component","toString":"net"},{"field":"Component","fromString":"desk"}]}]}}`,
			`{"id":"IT-1","title":"VPN","description":"down","type":"Bug","fields":{"component":"desk"},"status":"open"}`},
		{github.Row, tracker.Person,
			`{"number":1,"title":"VPN: key","state":"closed","user":{"login":"kim"},"closed_by":{"login":"bot"},"assignees":[{"login":"ana"}],
			"events":[{"event":"renamed","rename":{"from":"VPN"}},{"event":"assigned","assignee":{"login":"ana"},"created_at":"2026-03-01T09:00:00Z"}]}`,
			`{"id":"1","title":"VPN","reporter":"kim","status":"closed","route":[{"expert":"ana","at":"2026-03-01T09:00:00Z"}],"resolver":"ana"}`},
		{servicenow.Row, tracker.Group,
			`{"sys_id":"s","number":"INC1","short_description":"VPN","state":"6","assigned_to":"u","assignment_group":{"display_value":"Net","value":"g"}}`,
			`{"id":"INC1","title":"VPN","status":"closed","route":[{"expert":"Net"}],"resolver":"Net"}`},
	} {
		issue := tracker.Mapping{Kind: c.kind}.Issue("", c.row(jsontree.Parse([]byte(c.text))), tracker.Trace{})
		mapped, err := issue.Ticket, issue.Err
		if got, _ := json.Marshal(mapped); err != nil || string(got) != c.want {
			t.Errorf("got %s, %v\nwant %s", got, err, c.want)
		}
	}
	if (tracker.Mapping{}).Issue("2", github.Row(jsontree.Parse([]byte(`{"number":2,"pull_request":{}}`))), tracker.Trace{}).Err == nil {
		t.Error("a pull request became a ticket")
	}
}
