// Package api is the HTTP face of a desk. It holds routes and limits, and no rules of its own.
package api

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
)

// The sizes of a body: that of a ticket, and that of a roster or a calendar.
const (
	maxBody      = 1 << 20
	maxLargeBody = 8 << 20
)

// Options set up the API.
type Options struct {
	Version string
	// InFlight requests are served at once, and PerSecond of them for each token.
	InFlight, PerSecond int
	// Metrics gets the API's and the desk's own, and is served at /metrics.
	Metrics *prometheus.Registry
	Log     *slog.Logger
	// Hub may be nil, for only the hooks that need no set-up.
	Hub *connect.Hub
}

type server struct {
	Options
	desk      *desk.Desk
	huma      huma.API
	durations *prometheus.HistogramVec
	// Signed requests are counted apart, as anyone can send one: strangers must not crowd out those with tokens.
	serving, signed atomic.Int64
	large           chan struct{} // holds a place for each body past maxBody
	limiters        sync.Map      // by caller's name
	outage          rate.Sometimes
}

// Register adds the API's routes to a mux: /v1/, the health checks, /metrics and /openapi.json.
func Register(mux *http.ServeMux, d *desk.Desk, options Options) {
	if options.Hub == nil {
		options.Hub, _ = connect.New(nil, options.Log) // only a tracker's settings can fail
		options.Hub.Desk = d
	}
	config := huma.DefaultConfig("firsthop", options.Version)
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	config.RejectUnknownQueryParameters = true
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	s := &server{Options: options, desk: d, huma: humago.New(mux, config), outage: rate.Sometimes{Interval: 10 * time.Second}, large: make(chan struct{}, maxLargeAtOnce)}
	s.huma.UseMiddleware(s.measure, s.admit)
	s.operations()
	s.tickets()
	s.roster()
	s.policy()
	s.models()
	s.access()
	s.connections()
	mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		s.refuse(humago.NewContext(&huma.Operation{}, r, w), huma.Error404NotFound("there is no such route; see /openapi.json"))
	})
}

// endpoint describes a route.
type endpoint struct {
	// pattern is a method and a path.
	pattern, summary string
	// right is checked before the body is read, and again by the desk. Nil needs no token.
	right desk.Right
	// status is that of success, if not 200 or 204.
	status  int
	maxBody int64
}

type (
	none        struct{}
	body[T any] struct{ Body T }
	named       struct {
		Name string `path:"name"`
	}
	callerKey struct{}
)

// reply wraps what a desk's method returned.
func reply[T any](value T, err error) (*body[T], error) { return &body[T]{value}, err }

func route[In, Out any](s *server, e endpoint, handle func(context.Context, desk.Caller, *In) (*Out, error)) {
	method, path, _ := strings.Cut(e.pattern, " ")
	op := huma.Operation{
		Method: method, Path: path, Summary: e.summary, OperationID: huma.GenerateOperationID(method, path, new(Out)),
		DefaultStatus: e.status, MaxBodyBytes: max(e.maxBody, maxBody), BodyReadTimeout: 15 * time.Second,
		Metadata: map[string]any{"right": e.right},
	}
	if e.right != nil {
		op.Security = []map[string][]string{{"token": {}}}
		op.Description, op.Extensions = fmt.Sprintf("Roles: %v.", e.right), map[string]any{"x-roles": e.right}
	}
	huma.Register(s.huma, op, func(ctx context.Context, in *In) (*Out, error) {
		who, _ := ctx.Value(callerKey{}).(desk.Caller)
		out, err := handle(ctx, who, in)
		if err != nil {
			return nil, s.problem(e.pattern, err)
		}
		return out, nil
	})
}
