//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"strings"
	"sync"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/servicetest"
)

const signingKey = "key"

// client tries the limits of one service, which must outlive them all.
type client struct {
	*servicetest.Service
	ctx context.Context
}

type serviceTrial struct {
	bounds
	try func(n int) error
}

func (r *runner) serve(ctx context.Context) error {
	s, err := servicetest.Start(ctx, append(r.capped(2*usualMB, 10*usualSeconds), "serve", "--config", "settings")...)
	if err != nil {
		return err
	}
	s.Client.Jar, _ = cookiejar.New(nil) // it fails for no option
	s.Client.Timeout = 10 * time.Minute
	c := client{s, ctx}
	if err = c.send("POST /signin", strings.NewReader("token="+servicetest.Token), "Content-Type", form); err == nil {
		for _, trial := range append(c.apiTrials(), c.consoleTrials()...) {
			r.both(trial.bounds, func(n int) (string, error) {
				began := time.Now()
				err := trial.try(n)
				return fmt.Sprintf("%6.2f s to answer", time.Since(began).Seconds()), err
			})
		}
	}
	_, errStop := s.Stop()
	return errors.Join(err, errStop)
}

const form = "application/x-www-form-urlencoded"

func (c client) send(route string, body io.Reader, headers ...string) error {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(c.ctx, method, c.URL+path, body)
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + servicetest.Token}, "Origin": {c.URL}}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.Client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%w: status %d: %.3000s", errRefused, response.StatusCode, answer)
	}
	return err
}

// with sends a body of size n.
func (c client) with(route string, body input, headers ...string) func(int) error {
	return func(n int) error { return c.send(route, strings.NewReader(body.text(n)), headers...) }
}

func (c client) call(route, body string, args ...any) error {
	return c.send(route, strings.NewReader(fmt.Sprintf(body, args...)))
}

// filed has a step taken on a new ticket.
func (c client) filed(id, more string, step func(path string, n int) error) func(int) error {
	return func(n int) error {
		return errors.Join(c.call("POST /v1/tickets", `{"id": "%s%d", "title": "vpn"%s}`, id, n, more), step(fmt.Sprint("/v1/tickets/", id, n), n))
	}
}

func (c client) apiTrials() []serviceTrial {
	const file, hook, tooLarge = "POST /v1/tickets", "POST /v1/hooks/alertmanager", "status 413"
	long := func(n int) string { return strings.Repeat("a", n) }
	large, alerts := padded(`{"title": "`, "a", `"}`), padded(`{"alerts": [{"labels": {"a": "`, "a", `"}}]}`)
	return []serviceTrial{
		{exactly("bytes of a body", 1<<20, tooLarge), c.with(file, large)},
		{cut("words of a body", 120_000), c.with("POST /v1/rank?explain=true", repeated(`{"title": "`, "a w#", `"}`))},
		{exactly("bytes of a roster", 8<<20, tooLarge), c.with("PUT /v1/roster", padded("{", " ", "}"))},
		{exactly("bytes of a notice", 32<<20, tooLarge), c.with(hook, alerts)},
		{exactly("alerts after a notice's first", 99_999, "more than 100000 alerts"), c.with(hook, repeated(`{"alerts": [{}`, ",{}", "]}"))},
		{exactly("bytes of a signed notice", 4<<20, tooLarge), func(n int) error {
			body := padded(`{"event": {}`, " ", "}").text(n)
			return c.send("POST /v1/hooks/pagerduty", strings.NewReader(body), "X-PagerDuty-Signature", "v1="+secret.Sign(signingKey, []byte(body)))
		}},
		{exactly("bytes of an id", 512, "longer than 512"), c.with(file, repeated(`{"title": "vpn", "id": "`, "a", `"}`))},
		{exactly("hops after the first", 999, "at most 1000 hops"), c.with(file, repeated(`{"title": "vpn", "route": [{"expert": "a"}`, `, {"expert": "e#"}`, "]}"))},
		{exactly("bytes of fields", 1<<20, "fields hold at most"), c.filed("fields", `, "fields": {"a": "`+long(999)+`"}`, func(path string, n int) error {
			return c.call("PATCH "+path, `{"fields": {"b": %q}}`, long(n-1001))
		})},
		{exactly("bytes of a note", 64<<10, "a note holds at most"), c.filed("note", "", func(path string, n int) error {
			return c.call("POST "+path+"/resolve", `{"expert": "ana", "note": %q}`, long(n))
		})},
		{exactly("bytes of all notes", 1<<20, "notes on an open ticket"), c.filed("notes", `, "route": [{"expert": "a", "note": "`+long(1_000_000)+`"}]`, func(path string, n int) error {
			return c.call("POST "+path+"/decline", `{"note": %q}`, long(n-1_000_001))
		})},
		{exactly("years ahead", 20, "years ahead"), func(n int) error {
			return c.call(file, `{"title": "vpn", "route": [{"expert": "a", "at": %q}]}`, time.Now().AddDate(n, 0, -1).Format(time.RFC3339))
		}},
		{exactly("tickets on a page", 1000, "status 422"), func(n int) error { return c.call(fmt.Sprint("GET /v1/tickets?limit=", n), "") }},
		{exactly("bytes of a search", 1000, "at most 1000 bytes"), func(n int) error { return c.call("GET /v1/tickets?q="+strings.Repeat("a+", n)[:n], "") }},
		{bounds{name: "bytes of headers", inside: 60 << 10, past: 80 << 10, refusal: "status 431"}, func(n int) error { return c.send("GET /healthz", nil, "A", long(n)) }},
		{cut("megabytes of tickets on a page", 10), func(n int) error {
			var page desk.Tickets
			err := errors.Join(atOnce(n, func() error { return c.with(file, large)(1 << 20) }), c.Call(c.ctx, "GET /v1/tickets", nil, &page))
			if err == nil && (len(page.Tickets) != 8 || page.Next == "") {
				return fmt.Errorf("the page has %d tickets", len(page.Tickets))
			}
			return err
		}},
		{slow(cut("full notices at once", 24)), func(n int) error {
			body := alerts.text(32 << 20)
			return atOnce(n, func() error { return c.send(hook, strings.NewReader(body)) })
		}},
		{exactly("requests in flight", 511, "status 503"), c.beside},
		{slow(bounds{name: "seconds to send a body", inside: 12, past: 17, refusal: "status 408"}), func(n int) error {
			body, writer := io.Pipe()
			time.AfterFunc(time.Duration(n)*time.Second, func() { fmt.Fprint(writer, `{"title": "vpn"}`); _ = writer.Close() })
			return c.send("POST /v1/rank", body)
		}},
	}
}

func atOnce(n int, f func() error) error {
	var all sync.WaitGroup
	failures := make([]error, n)
	for i := range failures {
		all.Go(func() { failures[i] = f() })
	}
	all.Wait()
	return errors.Join(failures...)
}

// beside sends a request while n others wait for their bodies.
func (c client) beside(n int) error {
	var waiting []net.Conn
	defer func() {
		for _, connection := range waiting { // an answer shows that its place is free again
			_ = connection.(*net.TCPConn).CloseWrite()
			_, _ = io.Copy(io.Discard, connection)
			_ = connection.Close()
		}
	}()
	for range n {
		connection, err := new(net.Dialer).DialContext(c.ctx, "tcp", strings.TrimPrefix(c.URL, "http://"))
		if err != nil {
			return err
		}
		waiting = append(waiting, connection)
		fmt.Fprintf(connection, "POST /v1/rank HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer %s\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n", servicetest.Token)
	}
	for _, connection := range waiting {
		if _, err := connection.Read(make([]byte, 1)); err != nil {
			return err
		}
	}
	return c.call("GET /v1/rules", "")
}

func (c client) consoleTrials() []serviceTrial {
	const upload, files, part = "POST /setup/upload", "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\n"
	return []serviceTrial{
		{exactly("bytes of a form", 8<<20, "longer than 8 MB"), c.with("POST /try", padded("a=", "a", ""), "Content-Type", form)},
		{exactly("bytes of typed text", 1<<20, "at most 1 MB"), c.with("POST /try", repeated("text=", "a", ""), "Content-Type", form)},
		{exactly("files of an upload", 200, "at most 200 files"), c.with(upload, repeated("", part+"id,title\n#,vpn\r\n", "--b--"), "Content-Type", files)},
		{slow(about("bytes of an upload", 4<<30, "of 4 GB together")), func(n int) error {
			body, writer := io.Pipe()
			go func() { repeated(part, "a", "\r\n--b--")(writer, n); _ = writer.Close() }()
			return c.send(upload, body, "Content-Type", files)
		}},
	}
}
