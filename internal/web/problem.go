package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/firsthop/firsthop/internal/desk"
)

// problemError is a failure in the words that a person is shown.
type problemError struct {
	Status int
	Text   string
}

func (r problemError) Error() string { return r.Text }

func mistake(format string, args ...any) error {
	return problemError{http.StatusUnprocessableEntity, fmt.Sprintf(format, args...)}
}

// fail answers with the sign-in page, or with one that says what went wrong.
func (v *visit) fail(err error) {
	if errors.Is(err, desk.ErrToken) {
		next := v.back()
		if v.r.Method == http.MethodGet && v.r.URL.Path != "/pulse" {
			next = v.r.URL.RequestURI()
		}
		_ = v.redirect(link("/signin", "next", strings.TrimSuffix(next, "/")))
		return
	}
	problem := v.explain(err)
	if problem.Status == http.StatusServiceUnavailable {
		v.w.Header().Set("Retry-After", "1")
		v.beat = &desk.Pulse{} // not worth another wait
	}
	if v.draw(problem.Status, "problem", http.StatusText(problem.Status), problem) != nil {
		http.Error(v.w, problem.Text, problem.Status)
	}
}

// explain puts an error into words. The cause of a fault goes to the log only.
func (c *Console) explain(err error) problemError {
	if known, ok := errors.AsType[problemError](err); ok {
		return known
	}
	for kind, status := range map[error]int{desk.ErrNotFound: http.StatusNotFound, desk.ErrInvalid: http.StatusUnprocessableEntity, desk.ErrConflict: http.StatusConflict} {
		if errors.Is(err, kind) {
			return problemError{status, sentence(strings.ReplaceAll(err.Error(), kind.Error()+": ", ""))}
		}
	}
	switch {
	case errors.Is(err, desk.ErrForbidden):
		return problemError{http.StatusForbidden, sentence(err.Error()) + " Ask an administrator."}
	case errors.Is(err, desk.ErrNoModel):
		return problemError{http.StatusConflict, "There is no model yet. An administrator makes one by importing a history, under Settings."}
	case errors.Is(err, context.Canceled):
		return problemError{http.StatusServiceUnavailable, "The request was cancelled. Try again."}
	case errors.Is(err, desk.ErrUnavailable) || errors.Is(err, context.DeadlineExceeded):
		c.outage.Do(func() { c.options.Log.Error("console requests are failing", "error", err) })
		return problemError{http.StatusServiceUnavailable, "The database is unavailable or full. It is safe to try again in a moment."}
	}
	c.options.Log.Error("a console request failed", "error", err)
	return problemError{http.StatusInternalServerError, "That failed. Try again; if it keeps failing, the service's log says why."}
}

func sentence(text string) string { return capitalised(strings.TrimSuffix(text, ".")) + "." }

func capitalised(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}
