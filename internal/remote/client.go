// Package remote calls one outside service over HTTP. It sends credentials to the configured host
// alone, obeys rate limits, repeats only what is safe to repeat, and keeps secrets out of its errors.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"

	"github.com/firsthop/firsthop/internal/jsontree"
)

const (
	timeout  = 45 * time.Second
	maxReply = 128 << 20
	// A read is tried so often, and waits this long for a rate limit. A longer wait is the caller's.
	readTries = 4
	maxWait   = 15 * time.Second
)

// Client is safe for concurrent use.
type Client struct {
	base        *url.URL
	credentials Credentials
	http        *http.Client
	token       atomic.Pointer[oauth2.Token]
	limit       atomic.Pointer[Error]
	skew        atomic.Int64
}

// New makes a client for the service at an address. It contacts nothing.
func New(address string, credentials Credentials) (*Client, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" {
		return nil, ErrAddress
	}
	return &Client{base: base, credentials: credentials, http: &http.Client{Timeout: timeout, Transport: pinned{base}, CheckRedirect: keepMethod}}, nil
}

// Reply is a successful answer.
type Reply struct {
	jsontree.Value
	Header http.Header
}

// Now is the time by the service's clock, as its last answer gave it. It is up to a second behind.
func (c *Client) Now() time.Time { return time.Now().Add(time.Duration(c.skew.Load())).UTC() }

// URL gives the address of a path below the service's own.
func (c *Client) URL(path string, query url.Values) string {
	address := strings.TrimSuffix(c.base.String(), "/") + path
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	return address
}

// Get reads JSON.
func (c *Client) Get(ctx context.Context, address string) (Reply, error) {
	body, header, err := c.read(ctx, address)
	if err == nil && !json.Valid(body) {
		return Reply{}, errors.New("the answer is not JSON: the url may be wrong, a log-in page may be in the way, or the instance asleep")
	}
	return Reply{jsontree.Parse(body), header}, err
}

// Probe is [Client.Get] for an answer that is only a status.
func (c *Client) Probe(ctx context.Context, address string) error {
	_, _, err := c.read(ctx, address)
	return err
}

// read tries again after a brief failure or limit.
func (c *Client) read(ctx context.Context, address string) ([]byte, http.Header, error) {
	for try := 1; ; try++ {
		body, header, err := c.send(ctx, http.MethodGet, address, nil, nil)
		failure, failed := errors.AsType[*Error](err)
		if !failed || !failure.passing() || try == readTries || Wait(err) > maxWait {
			return body, header, err
		}
		if err := Sleep(ctx, cmp.Or(Wait(err), 100*time.Millisecond<<try)); err != nil {
			return nil, nil, err
		}
	}
}

// Write sends a value as JSON, once: a write that seemed to fail may have been made.
func (c *Client) Write(ctx context.Context, method, address string, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		_, _, err = c.send(ctx, method, address, nil, body)
	}
	return err
}

// Post is [Client.Write] of JSON that is already encoded, to the service's own address.
func (c *Client) Post(ctx context.Context, header http.Header, body []byte) error {
	_, _, err := c.send(ctx, http.MethodPost, c.base.String(), header, body)
	return err
}

func (c *Client) send(ctx context.Context, method, address string, header http.Header, body []byte) ([]byte, http.Header, error) {
	if limit := c.limit.Load(); limit != nil && time.Now().Before(limit.Until) {
		return nil, nil, limit
	}
	for renewed := false; ; renewed = true {
		request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
		if err != nil {
			return nil, nil, ErrAddress
		}
		request.Header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"firsthop"}}
		maps.Copy(request.Header, header)
		secrets, err := c.authorize(request)
		if err != nil {
			return nil, nil, err
		}
		answer, got, err := c.exchange(request, secrets)
		if !Is(err, http.StatusUnauthorized) || c.credentials.ClientID == "" || renewed {
			return answer, got, err
		}
		c.token.Store(nil) // it has expired early, or was revoked
	}
}

func (c *Client) exchange(request *http.Request, secrets []string) ([]byte, http.Header, error) {
	response, err := c.http.Do(request)
	if err != nil {
		return nil, nil, unreachable(err)
	}
	defer response.Body.Close()
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		c.skew.Store(int64(time.Until(date)))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	switch {
	case err != nil:
		return nil, nil, unreachable(err)
	case len(body) > maxReply:
		return nil, nil, fmt.Errorf("the answer is larger than %d MiB", maxReply>>20)
	case response.StatusCode/100 == 2:
		return body, response.Header, nil
	}
	failure := c.refusal(response, body, secrets)
	if !failure.Until.IsZero() {
		c.limit.Store(failure)
	}
	return nil, nil, failure
}

// Sleep waits, unless ctx ends first.
func Sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}
