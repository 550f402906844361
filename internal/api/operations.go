package api

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/firsthop/firsthop/internal/desk"
)

type probe struct {
	Status string `json:"status"`
}

// operations adds the routes for those who run the service.
func (s *server) operations() {
	s.durations = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "firsthop_http_request_duration_seconds", Help: "The time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.0005, 2, 15),
	}, []string{"method", "route", "status"})
	s.Metrics.MustRegister(s.durations, s.desk.Metrics(), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	metrics := promhttp.HandlerFor(s.Metrics, promhttp.HandlerOpts{})
	document := sync.OnceValues(s.huma.OpenAPI().MarshalJSON)

	route(s, endpoint{pattern: "GET /healthz", summary: "Whether the process is up"},
		func(context.Context, desk.Caller, *none) (*body[probe], error) { return reply(probe{"up"}, nil) })
	route(s, endpoint{pattern: "GET /readyz", summary: "Whether it can rank"},
		func(context.Context, desk.Caller, *none) (*body[probe], error) {
			if !s.desk.Ready() {
				return nil, desk.ErrNoModel
			}
			return reply(probe{"ready"}, nil)
		})
	route(s, endpoint{pattern: "GET /v1/status", summary: "Read the mode, the queue's size and live precision", right: desk.ToView},
		func(ctx context.Context, who desk.Caller, _ *none) (*body[*desk.Status], error) {
			return reply(s.desk.Status(ctx, who))
		})
	route(s, endpoint{pattern: "GET /metrics", summary: "Read the metrics, in Prometheus's format", right: desk.ToView},
		func(context.Context, desk.Caller, *none) (*huma.StreamResponse, error) {
			return &huma.StreamResponse{Body: func(ctx huma.Context) {
				request, response := humago.Unwrap(ctx)
				metrics.ServeHTTP(response, request)
			}}, nil
		})
	route(s, endpoint{pattern: "GET /openapi.json", summary: "Read this document", right: desk.ToRank},
		func(context.Context, desk.Caller, *none) (*body[json.RawMessage], error) {
			text, err := document()
			return reply(json.RawMessage(text), err)
		})
}
