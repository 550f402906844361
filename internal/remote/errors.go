package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/jsontree"
)

// longestLimit keeps a wrong header from stopping a connection for good.
const longestLimit = time.Hour

// Error is a request that failed. It holds no secret.
type Error struct {
	// Status is 0 if there was no answer.
	Status int
	Detail string
	// Until is when a rate limit ends.
	Until time.Time
}

func (e *Error) Error() string {
	text := fmt.Sprintf("status %d (%s)", e.Status, http.StatusText(e.Status))
	switch {
	case e.Status == 0:
		text = "no answer"
	case !e.Until.IsZero():
		return "rate limited until " + e.Until.UTC().Format(time.TimeOnly) + " UTC"
	case e.Status == http.StatusUnauthorized:
		text = "the credentials are wrong or have expired"
	}
	return strings.TrimSuffix(text+": "+e.Detail, ": ")
}

// passing reports whether the same request may work a moment later.
func (e *Error) passing() bool {
	return e.Status == 0 || e.Status == http.StatusRequestTimeout || e.Status >= http.StatusInternalServerError || !e.Until.IsZero()
}

// Is reports whether the service answered with one of the statuses, for another reason than a rate limit.
func Is(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Until.IsZero() && slices.Contains(statuses, failure.Status)
}

// Final reports whether trying again is useless. Refused credentials are not final: they can be replaced.
func Final(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return errors.Is(err, ErrElsewhere) || ok && !failure.passing() && failure.Status != http.StatusUnauthorized && failure.Status != http.StatusConflict
}

// Wait is how long the rate limit behind an error lasts. It is zero for other errors.
func Wait(err error) time.Duration {
	if failure, ok := errors.AsType[*Error](err); ok && !failure.Until.IsZero() {
		return max(time.Until(failure.Until), time.Millisecond)
	}
	return 0
}

// unreachable leaves out the address.
func unreachable(err error) error {
	for _, known := range []error{ErrElsewhere, context.Canceled} {
		if errors.Is(err, known) {
			return known
		}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return &Error{Detail: err.Error()}
}

func (c *Client) refusal(response *http.Response, body []byte, secrets []string) *Error {
	var said []string
	answer := jsontree.Parse(body)
	for _, path := range []string{"message", "error.message", "error.detail", "error_description", "errorMessages", "errors"} {
		value := answer.Get(path)
		for _, first := range value.All() {
			value = first
			break
		}
		if text := value.Text(); text != "" {
			said = append(said, text)
		}
	}
	if len(said) == 0 && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		said = []string{string(body)}
	}
	detail := strings.Join(said, "; ")
	for _, secret := range secrets {
		detail = strings.ReplaceAll(detail, secret, "[secret]")
	}
	failure := &Error{Status: response.StatusCode, Detail: strings.Join(strings.Fields(fmt.Sprintf("%.200s", detail)), " ")}
	if wait, limited := c.limited(response, detail); limited {
		failure.Until = time.Now().Add(min(wait, longestLimit))
	}
	return failure
}

// limited reads the ways in which the services say to come back later. GitHub may say it with a 403.
func (c *Client) limited(response *http.Response, detail string) (time.Duration, bool) {
	after, reset := response.Header.Get("Retry-After"), response.Header.Get("X-RateLimit-Reset")
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	} else if date, err := http.ParseTime(after); err == nil {
		return date.Sub(c.Now()), true
	}
	spent := response.Header.Get("X-RateLimit-Remaining") == "0"
	if response.StatusCode != http.StatusTooManyRequests && (response.StatusCode != http.StatusForbidden || !spent && !strings.Contains(detail, "rate limit")) {
		return 0, false
	}
	if epoch, err := strconv.ParseInt(reset, 10, 64); err == nil && spent {
		return time.Unix(epoch, 0).Sub(c.Now()), true
	} else if date, err := time.Parse(time.RFC3339, reset); err == nil {
		return date.Sub(c.Now()), true
	}
	return time.Minute, true
}
