// Package notify tells experts of their tickets, in Slack, in Teams, or through a signed webhook.
package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/secret"
)

// Event is what a message tells of.
type Event string

// The events.
const (
	Assigned  Event = "assigned"
	Suggested Event = "suggested"
	Escalated Event = "escalated"
	Fallback  Event = "fallback"
)

// Message is also the body of the generic webhook.
type Message struct {
	// ID is the same each time that a message is tried.
	ID          string    `json:"id"`
	Event       Event     `json:"event"`
	At          time.Time `json:"at"`
	Ticket      string    `json:"ticket"`
	Title       string    `json:"title,omitempty"`
	Expert      string    `json:"expert"`
	Probability float64   `json:"probability,omitempty"`
	Reason      string    `json:"reason,omitempty"`
	Link        string    `json:"link"`
	// Repeat says that an earlier try may have arrived. No chat can be asked whether it did.
	Repeat bool `json:"repeat,omitempty"`
}

// Format gives the JSON for a service. member is the expert's id there, or empty.
type Format func(m Message, member string) any

// Plain is the format of the generic webhook.
func Plain(m Message, _ string) any { return m }

// Channel is one place that messages go to.
type Channel struct {
	Format Format
	// Address is a secret, as whoever has it can post. Key, if set, signs the messages.
	Address, Key secret.Source
	AllowHTTP    bool

	mutex   sync.Mutex
	address string
	client  *remote.Client
}

// Check reads the address. Only sending a message can tell more.
func (c *Channel) Check() error {
	_, err := c.connect()
	return err
}

// connect keeps the client, which knows of a rate limit, for as long as the address stays the same.
func (c *Channel) connect() (*remote.Client, error) {
	address, err := c.Address.Read()
	if err = cmp.Or(err, remote.CheckAddress(address, c.AllowHTTP)); err != nil {
		return nil, fmt.Errorf("webhook_url: %w", err)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if address != c.address {
		c.client, err = remote.New(address, remote.Credentials{})
		c.address = address
	}
	return c.client, err
}

// Send posts a message, once.
func (c *Channel) Send(ctx context.Context, m Message, member string) error {
	client, err := c.connect()
	if err != nil {
		return err
	}
	body, err := json.Marshal(c.Format(m, member))
	if err != nil {
		return err
	}
	header := http.Header{}
	if c.Key.IsSet() {
		key, err := c.Key.Read()
		if err != nil {
			return err
		}
		now := strconv.FormatInt(time.Now().Unix(), 10)
		header.Set("X-Firsthop-Timestamp", now)
		header.Set("X-Firsthop-Signature", "sha256="+secret.Sign(key, []byte(now+"."), body))
	}
	return client.Post(ctx, header, body)
}
