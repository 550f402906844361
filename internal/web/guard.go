package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
)

const (
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
	// A form may be maxForm bytes long, which has room for a calendar, and take requestTimeout.
	maxForm        = 8 << 20
	maxSignIn      = 16 << 10
	requestTimeout = 20 * time.Second
)

// guard sets the headers of every answer, and refuses what another site made a browser send.
func (c *Console) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": contentPolicy, "Cache-Control": "no-store", "Referrer-Policy": "same-origin",
			"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY", "Cross-Origin-Opener-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		reads := r.Method == http.MethodGet || r.Method == http.MethodHead
		unsourced := r.Header.Get("Sec-Fetch-Site") == "" && r.Header.Get("Origin") == ""
		if c.origins.Check(r) != nil || !reads && unsourced {
			c.visit(w, r).fail(problemError{http.StatusForbidden, "That request did not come from the console, so nothing was changed. Programs use the API under /v1."})
			return
		}
		select {
		case c.serving <- struct{}{}:
			defer func() { <-c.serving }()
			next.ServeHTTP(w, r)
		default:
			c.visit(w, r).fail(problemError{http.StatusServiceUnavailable, "Too many requests are being served. Try again in a moment."})
		}
	})
}

// route serves a page or a small form to those with a right. A nil right needs no session.
func (c *Console) route(pattern string, right desk.Right, serve func(*visit) error) {
	limit := int64(maxForm)
	if right == nil {
		limit = maxSignIn
	}
	c.slowRoute(pattern, right, requestTimeout, func(v *visit) error {
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
		if err := errors.Join(v.r.ParseForm(), ignore(v.r.ParseMultipartForm(limit), http.ErrNotMultipart)); err != nil {
			return problemError{http.StatusBadRequest, "The form is damaged, or longer than 8 MB."}
		}
		return serve(v)
	})
}

// slowRoute leaves the body to serve.
func (c *Console) slowRoute(pattern string, right desk.Right, timeout time.Duration, serve func(*visit) error) {
	c.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		if connection := http.NewResponseController(w); r.ContentLength != 0 { // every real connection has deadlines
			_ = errors.Join(connection.SetReadDeadline(time.Now().Add(timeout)), connection.SetWriteDeadline(time.Now().Add(timeout+time.Minute)))
		}
		v := c.visit(w, r.WithContext(ctx))
		err := v.identify()
		if right == nil {
			err = nil
		} else if err == nil {
			err = v.who.Check(right)
		}
		if err == nil {
			err = serve(v)
		}
		if err != nil {
			v.fail(err)
		}
	})
}

// localPath keeps the path and query of an address, so that a redirect cannot leave the console.
func localPath(address string) string {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Path, "/") || strings.ContainsAny(u.Path, `\.`) || strings.Contains(u.Path, "//") {
		return "/"
	}
	return (&url.URL{Path: u.Path, RawQuery: u.RawQuery}).String()
}

func ignore(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}
