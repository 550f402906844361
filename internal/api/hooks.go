package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
)

const (
	hookPath = "/v1/hooks/{name}"
	// maxHookBody holds a group of some 50,000 alerts. A signed body is read before its sender is known, and so gets less.
	maxHookBody   = 32 << 20
	maxSignedBody = 4 << 20
)

type hookInput struct {
	Name    string `path:"name" doc:"alertmanager, grafana, zabbix, or the name of a connection. One with a secret takes a signature instead of a token."`
	RawBody []byte
	header  func(string) string
}

// Resolve implements [huma.Resolver].
func (in *hookInput) Resolve(ctx huma.Context) []error {
	in.header = ctx.Header
	return nil
}

type connectionList struct {
	Connections []connect.Health `json:"connections"`
}

func (s *server) connections() {
	s.Metrics.MustRegister(s.Hub)
	route(s, endpoint{pattern: "POST " + hookPath, summary: "Take an alert, or word of a change in a tracker", right: desk.ToFile, maxBody: maxHookBody},
		func(ctx context.Context, who desk.Caller, in *hookInput) (*body[connect.Receipt], error) {
			return reply(s.Hub.Deliver(ctx, who, connect.Delivery{Hook: in.Name, Header: in.header, Body: in.RawBody}))
		})
	route(s, endpoint{pattern: "GET /v1/connections", summary: "Read each connection's health, lag and last error", right: desk.ToAdminister},
		func(ctx context.Context, who desk.Caller, _ *none) (*body[connectionList], error) {
			all, err := s.Hub.Health(ctx, who)
			return reply(connectionList{all}, err)
		})
}

// isSignedHook makes the exceptions that the senders of webhooks need, and reports whether this one
// signs its body instead of showing a token.
func (s *server) isSignedHook(ctx huma.Context) (signed bool) {
	if ctx.Operation().Path != hookPath {
		return false
	}
	request, response := humago.Unwrap(ctx)
	request.URL.RawQuery = "" // Jira adds its own
	if _, token, ok := request.BasicAuth(); ok {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if signed = s.Hub.IsSigned(ctx.Param("name")); signed {
		request.Body = http.MaxBytesReader(response, request.Body, maxSignedBody)
	}
	return signed
}
