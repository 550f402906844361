package connect_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/tracker"
)

func FuzzSignatures(f *testing.F) {
	f.Setenv("FUZZ_SECRET", "key")
	key := secret.Source{Env: "FUZZ_SECRET"}
	hub := must.Get(connect.New(config.Connections{"pagerduty": {Secret: key}, "grafana": {Secret: key, TimestampHeader: "Time"}}, nil))
	f.Add("v1=00, V1=,", "-9223372036854775808", []byte("{}"))
	f.Fuzz(func(t *testing.T, signature, stamp string, body []byte) {
		header := func(name string) string { return map[bool]string{true: stamp, false: signature}[name == "Time"] }
		for _, hook := range []string{"pagerduty", "grafana"} {
			if _, err := hub.Deliver(t.Context(), desk.Caller{}, connect.Delivery{Hook: hook, Header: header, Body: body}); !errors.Is(err, connect.ErrSignature) {
				t.Errorf("%s: %v", hook, err)
			}
		}
	})
}

// FuzzTrackerReplies has a local server give each client one reply to its every request, and later a refusal.
func FuzzTrackerReplies(f *testing.F) {
	f.Setenv("FUZZ_SECRET", "s3cret-key")
	var reply atomic.Pointer[[2]string]
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if w.Header().Set("Link", reply.Load()[0]); requests.Add(1) > 8 {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, reply.Load()[1])
	}))
	defer server.Close()
	f.Add(uint8(0), "", `{"result": [{"user_name": "a", "number": {"value": "1"}, "sys_id": {"value": ""}, "sys_updated_on": {"value": "2026-03-01 09:00:00"},
		"short_description": {"value": "a"}, "state": {"display_value": "New"}, "assigned_to": {"value": "x"}, "fieldname": "assigned_to", "newvalue": "y"}]}`)
	f.Add(uint8(1), "", `{"accountId": "a", "nextPageToken": "b", "total": 1, "comments": [{"body": "c"}], "issues": [{"key": "1", "fields": {"summary": "a",
		"created": "2026-03-01T09:00:00.000+0100", "comment": {"total": 1}}, "changelog": {"histories": [{"items": [{"field": "assignee", "to": "x"}]}]}}]}`)
	f.Add(uint8(2), "", `{"name": "a", "key": "1", "fields": {"summary": "a", "assignee": {"key": "x"}}, "issues": [], "total": 9, "errorMessages": ["s3cret-key"]}`)
	f.Add(uint8(3), `>; rel="next"`, `[{"number": 1, "title": "a", "event": "assigned", "assignee": {"login": "x"}, "assignees": [{"login": "x"}], "state": "open"}]`)
	f.Fuzz(func(t *testing.T, kind uint8, link, body string) {
		reply.Store(&[2]string{"<" + server.URL + "/" + strings.ReplaceAll(link, "<", ""), body})
		client := must.Get(connect.NewClient(config.Connection{
			Kind: []string{"servicenow", "jira", "jira-dc", "github"}[kind%4], URL: server.URL, Token: secret.Source{Env: "FUZZ_SECRET"},
		}))
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond) // an unreadable answer is asked for again after a pause
		defer cancel()
		for _, call := range []func() (any, error){
			func() (any, error) { return client.List(ctx, tracker.Query{}) },
			func() (any, error) { return client.Read(ctx, "1") },
			func() (any, error) { return client.Find(ctx, "1", "a") },
		} {
			requests.Store(0)
			if _, err := call(); err != nil && strings.Contains(err.Error(), "s3cret-key") {
				t.Errorf("the secret is in %q", err)
			}
		}
	})
}
