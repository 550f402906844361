package connect

import (
	"context"
	"crypto/hmac"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/store"
)

// maxAge is how far the time that a signature covers may be from now.
const maxAge = 5 * time.Minute

// ErrSignature refuses a delivery.
var ErrSignature = errors.New("the signature is missing or wrong")

// Delivery is one request to a hook.
type Delivery struct {
	Hook   string
	Header func(name string) string
	Body   []byte
}

// Receipt says what a delivery did. It names a ticket only for an alert.
type Receipt struct {
	Changed bool          `json:"changed"`
	Ticket  *store.Record `json:"ticket,omitempty"`
}

// IsSigned reports whether a hook goes by signatures. Any other needs a caller with a token.
func (h *Hub) IsSigned(hook string) bool {
	c := h.named(hook)
	return c != nil && c.chat == nil && c.Secret.IsSet()
}

// Deliver takes a webhook. An alert is stored before it returns. A tracker's event only starts a
// poll, so a delivery that is lost, late or repeated does no harm.
func (h *Hub) Deliver(ctx context.Context, who desk.Caller, delivery Delivery) (receipt Receipt, err error) {
	c := h.named(delivery.Hook)
	if c == nil || c.chat != nil {
		return receipt, dispatch.Refusal(desk.ErrNotFound, "there is no hook %.50q", delivery.Hook)
	}
	if c.Secret.IsSet() {
		who, err = desk.Caller{Name: c.caller().Name, Role: desk.Intake}, c.verify(delivery)
	} else {
		err = who.Check(desk.ToFile)
	}
	switch {
	case err != nil:
	case c.feed != nil:
		select {
		case c.feed.wake <- struct{}{}:
		default: // one is waiting already
		}
		return receipt, nil
	default:
		receipt, err = c.alert(ctx, who, delivery.Body)
	}
	c.report(err)
	return receipt, err
}

func (c *connection) alert(ctx context.Context, who desk.Caller, body []byte) (receipt Receipt, err error) {
	signal, err := c.monitor(body)
	if signal == nil {
		return receipt, err
	}
	signal.Group = c.name + " " + signal.Group
	receipt.Ticket, receipt.Changed, err = c.hub.Desk.Signal(ctx, who, *signal)
	return receipt, err
}

// verify checks the raw bytes, before anything parses them.
func (c *connection) verify(delivery Delivery) error {
	key, err := c.Secret.Read()
	if err != nil {
		return err
	}
	scheme := map[string]struct{ header, prefix string }{
		"github": {"X-Hub-Signature-256", "sha256="}, "jira": {"X-Hub-Signature", "sha256="}, "jira-dc": {"X-Hub-Signature", "sha256="},
		"grafana": {"X-Grafana-Alerting-Signature", ""}, "pagerduty": {"X-PagerDuty-Signature", "v1="},
	}[c.Kind]
	var stamp string
	if c.TimestampHeader != "" {
		stamp = delivery.Header(c.TimestampHeader)
		if sent, err := strconv.ParseInt(stamp, 10, 64); err != nil || time.Since(time.Unix(sent, 0)).Abs() > maxAge {
			return fmt.Errorf("%w: its time is more than %v from now", ErrSignature, maxAge)
		}
		stamp += ":"
	}
	want := scheme.prefix + secret.Sign(key, []byte(stamp), delivery.Body)
	for given := range strings.SplitSeq(delivery.Header(scheme.header), ",") { // PagerDuty sends one for each of its secrets
		if hmac.Equal([]byte(strings.ToLower(strings.TrimSpace(given))), []byte(want)) {
			return nil
		}
	}
	return ErrSignature
}
