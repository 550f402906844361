// Package connect joins a desk to the outside: it follows trackers and writes to them, takes the
// webhooks of monitors, and sends messages. docs/connections.md says what it promises.
package connect

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/firsthop/firsthop/internal/alert"
	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/remote"
)

// Hub holds all of a desk's connections.
type Hub struct {
	// Desk must be set before any method but [Hub.Outlets] and [Hub.Check] is called.
	Desk *desk.Desk
	// Console is the address that messages link to.
	Console string

	log   *slog.Logger
	all   []*connection // by name
	feeds []*feed
	chats []*chat
}

// connection is what all kinds have in common.
type connection struct {
	config.Connection
	hub  *Hub
	name string
	// implicit is set for a hook that exists without being configured.
	implicit bool
	// One of these is set.
	feed    *feed
	chat    *chat
	monitor alert.Reader

	pulse pulse
}

// Name implements [desk.Outlet].
func (c *connection) Name() string { return c.name }

// caller is the source of the connection's tickets.
func (c *connection) caller() desk.Caller { return desk.Operator("connection " + c.name) }

// New sets up connections that have passed [config.Config.Check]. It contacts nothing, and reads no secret.
func New(configured config.Connections, log *slog.Logger) (*Hub, error) {
	h := &Hub{log: cmp.Or(log, slog.New(slog.DiscardHandler))}
	settings := config.Connections{"alertmanager": {}, "grafana": {}, "zabbix": {}}
	maps.Copy(settings, configured)
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		_, explicit := configured[name]
		c := &connection{Connection: settings[name], hub: h, name: name, implicit: !explicit}
		c.Kind = cmp.Or(c.Kind, name)
		switch c.monitor = monitors()[c.Kind]; {
		case c.monitor != nil:
		case c.WebhookURL.IsSet():
			c.chat = newChat(c)
			h.chats = append(h.chats, c.chat)
		default:
			var err error
			if c.feed, err = newFeed(c); err != nil {
				return nil, fmt.Errorf("connection %s: %w", name, err)
			}
			h.feeds = append(h.feeds, c.feed)
		}
		h.all = append(h.all, c)
	}
	return h, nil
}

func monitors() map[string]alert.Reader {
	return map[string]alert.Reader{"alertmanager": alert.Alertmanager, "grafana": alert.Alertmanager, "pagerduty": alert.PagerDuty, "zabbix": alert.Zabbix}
}

func (h *Hub) named(name string) *connection {
	if i := slices.IndexFunc(h.all, func(c *connection) bool { return c.name == name }); i >= 0 {
		return h.all[i]
	}
	return nil
}

// Outlets are for [desk.Options].
func (h *Hub) Outlets() (outlets []desk.Outlet) {
	for _, f := range h.feeds {
		outlets = append(outlets, f)
	}
	for _, c := range h.chats {
		outlets = append(outlets, c)
	}
	return outlets
}

// Start imports and follows the trackers, and shares each connection's health with the other replicas, until stop is called.
func (h *Hub) Start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	for _, f := range h.feeds {
		loops.Go(func() { f.follow(ctx) })
	}
	for _, c := range h.all {
		if err := c.readSecrets(); err != nil {
			c.report(err)
		}
	}
	loops.Go(func() {
		for remote.Sleep(ctx, 2*time.Second) == nil {
			for _, c := range h.all {
				c.share(ctx)
			}
		}
	})
	return func() { cancel(); loops.Wait() }
}
