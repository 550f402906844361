package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"golang.org/x/time/rate"

	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
)

// requestTimeout ends a request whose database does not answer.
const requestTimeout = 20 * time.Second

// measure counts and logs a request by its route, since a path or a query may hold a ticket's words.
func (s *server) measure(ctx huma.Context, next func(huma.Context)) {
	began, recorded := time.Now(), &recorder{ctx, http.StatusOK}
	ctx.SetHeader("Cache-Control", "no-store")
	ctx.SetHeader("X-Content-Type-Options", "nosniff")
	next(recorded)
	op, took := ctx.Operation(), time.Since(began)
	s.durations.WithLabelValues(op.Method, op.Path, strconv.Itoa(recorded.status)).Observe(took.Seconds())
	s.Log.Debug("request", "method", op.Method, "route", op.Path, "status", recorded.status, "took", took)
}

// admit lets through the requests that have a right to their route, and for which there is room.
func (s *server) admit(ctx huma.Context, next func(huma.Context)) {
	right, _ := ctx.Operation().Metadata["right"].(desk.Right)
	if right == nil {
		next(ctx)
		return
	}
	signed, serving := s.isSignedHook(ctx), &s.serving
	if signed {
		serving = &s.signed
	}
	defer serving.Add(-1)
	if serving.Add(1) > int64(s.InFlight) {
		s.refuse(ctx, later(http.StatusServiceUnavailable, "too many requests are being served"))
		return
	}
	limited, cancel := context.WithTimeout(ctx.Context(), requestTimeout)
	defer cancel()
	request, _ := humago.Unwrap(ctx)
	body := &queuedBody{ReadCloser: request.Body, ctx: limited, places: s.large}
	defer body.leave()
	if request.Body = body; signed {
		next(huma.WithContext(ctx, limited))
		return
	}
	scheme, secret, _ := strings.Cut(ctx.Header("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		secret = ""
	}
	who, err := s.desk.Authenticate(limited, strings.TrimSpace(secret))
	if err == nil {
		err = who.Check(right)
	}
	switch {
	case err != nil:
		s.refuse(ctx, s.problem(ctx.Operation().Path, err))
	case !s.limiter(who.Name).Allow():
		status := http.StatusTooManyRequests
		if ctx.Operation().Path == hookPath { // Alertmanager tries again only after a 5xx
			status = http.StatusServiceUnavailable
		}
		s.refuse(ctx, later(status, "this token sends too many requests a second"))
	default:
		// Every body but a calendar is JSON, whatever "curl -d" calls it.
		request.Header.Set("Content-Type", "application/json")
		next(huma.WithContext(ctx, context.WithValue(limited, callerKey{}, who)))
	}
}

func (s *server) limiter(caller string) *rate.Limiter {
	limiter, ok := s.limiters.Load(caller)
	if !ok {
		limiter, _ = s.limiters.LoadOrStore(caller, rate.NewLimiter(rate.Limit(s.PerSecond), s.PerSecond))
	}
	return limiter.(*rate.Limiter)
}

// problem turns a desk's error into an RFC 9457 answer. The cause of a failure goes to the log only.
func (s *server) problem(route string, err error) error {
	for _, known := range []struct {
		err    error
		status int
	}{
		{desk.ErrForbidden, http.StatusForbidden}, {connect.ErrSignature, http.StatusUnauthorized}, {desk.ErrNotFound, http.StatusNotFound},
		{desk.ErrInvalid, http.StatusUnprocessableEntity}, {desk.ErrConflict, http.StatusConflict},
	} {
		if errors.Is(err, known.err) {
			return huma.NewError(known.status, err.Error())
		}
	}
	switch {
	case errors.Is(err, desk.ErrToken):
		return huma.ErrorWithHeaders(huma.Error401Unauthorized(err.Error()), http.Header{"Www-Authenticate": {"Bearer"}})
	case errors.Is(err, desk.ErrNoModel):
		return later(http.StatusServiceUnavailable, err.Error())
	case errors.Is(err, context.Canceled):
		return later(http.StatusServiceUnavailable, "the request was cancelled")
	case errors.Is(err, desk.ErrUnavailable) || errors.Is(err, context.DeadlineExceeded):
		s.outage.Do(func() { s.Log.Error("requests are failing", "route", route, "error", err) })
		return later(http.StatusServiceUnavailable, "the database is unavailable or full; it is safe to repeat the request")
	}
	s.Log.Error("a request failed", "route", route, "error", err)
	return huma.Error500InternalServerError("the request failed; the service's log says why")
}

func later(status int, detail string) error {
	return huma.ErrorWithHeaders(huma.NewError(status, detail), http.Header{"Retry-After": {"1"}})
}

// refuse answers with a problem, where no handler is reached.
func (s *server) refuse(ctx huma.Context, problem error) {
	if headers, ok := errors.AsType[interface {
		error
		GetHeaders() http.Header
	}](problem); ok {
		for name, values := range headers.GetHeaders() {
			ctx.SetHeader(name, values[0])
		}
	}
	model, _ := errors.AsType[*huma.ErrorModel](problem)
	ctx.SetHeader("Content-Type", "application/problem+json")
	ctx.SetStatus(model.Status)
	_ = json.NewEncoder(ctx.BodyWriter()).Encode(model) // the client may have gone
}

// recorder notes the status of an answer.
type recorder struct {
	wrapped
	status int
}

type wrapped = huma.Context

func (r *recorder) SetStatus(status int) {
	r.status = status
	r.wrapped.SetStatus(status)
}

func (r *recorder) Unwrap() huma.Context { return r.wrapped }
