package connect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/notify"
	"github.com/firsthop/firsthop/internal/tracker"
)

// Check tests the named connections, or all that are configured. It changes nothing outside, unless
// send asks for a message to each chat.
func (h *Hub) Check(ctx context.Context, names []string, send bool, tell func(name, kind string, findings []tracker.Finding)) error {
	for _, name := range names {
		if h.named(name) == nil {
			return fmt.Errorf("the configuration has no connection named %q", name)
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(h.all), func(c *connection) bool {
		return !slices.Contains(names, c.name) && (len(names) > 0 || c.implicit)
	})
	if len(chosen) == 0 {
		return errors.New("there are no connections: name the configuration file with --config")
	}
	for _, c := range chosen {
		tell(c.name, c.Kind, c.check(ctx, send))
	}
	return ctx.Err()
}

func (c *connection) check(ctx context.Context, send bool) (findings []tracker.Finding) {
	if err := c.readSecrets(); err != nil {
		return []tracker.Finding{tracker.Tried("read its secrets", err, "")}
	}
	switch {
	case c.feed != nil:
		findings = c.feed.client.Check(ctx, tracker.Rights{Assign: c.Assign, Note: c.Note})
	case c.chat != nil && send:
		m := notify.Message{
			ID: fmt.Sprint(c.name, "/test/", time.Now().UnixMicro()), Event: notify.Suggested, At: time.Now().UTC(), Ticket: "TEST",
			Title: "A test of firsthop's messages", Expert: "nobody", Reason: "sent by firsthop connect check", Link: c.hub.Console,
		}
		return []tracker.Finding{tracker.Tried("send a message", c.chat.channel.Send(ctx, m, ""), "Check webhook_url.")}
	case c.chat != nil:
		return []tracker.Finding{{Test: "read its secrets", Mend: "Only a message can tell more: add --send."}}
	case !c.Secret.IsSet():
		return []tracker.Finding{{Test: "take requests with a token at /v1/hooks/" + c.name}}
	}
	if c.Secret.IsSet() {
		findings = append(findings, tracker.Finding{Test: "take signed requests at /v1/hooks/" + c.name})
	}
	return findings
}

func (c *connection) readSecrets() (err error) {
	if c.chat != nil {
		err = c.chat.channel.Check()
	}
	if c.Token.IsSet() {
		_, err = c.Token.Read()
	}
	if err == nil && c.Secret.IsSet() {
		_, err = c.Secret.Read()
	}
	return err
}
