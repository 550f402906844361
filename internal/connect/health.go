package connect

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/store"
)

// State sums a connection up.
type State string

// The states. An idle connection has not been used yet.
const (
	Working   State = "working"
	Failing   State = "failing"
	Importing State = "importing"
	Idle      State = "idle"
)

// Health is how one connection is doing, across all replicas.
type Health struct {
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	State State  `json:"state" enum:"working,failing,importing,idle"`
	// Lag is the age of the tracker's newest finished poll or of the oldest Pending action, whichever is greater.
	Lag     float64 `json:"lag_seconds"`
	Pending int     `json:"pending_actions"`
	// Imported counts the tickets of a tracker's history so far.
	Imported int       `json:"imported,omitempty"`
	Worked   time.Time `json:"last_success,omitzero"`
	Failed   time.Time `json:"last_failure,omitzero"`
	Error    string    `json:"last_error,omitempty"`
}

// pulse is what this process has seen of a connection. It is stored now and then, and not with each request.
type pulse struct {
	sync.Mutex
	store.Connection
	unshared bool
	logged   time.Time
}

// report notes how a piece of work went. The log gets a failure at most once a minute.
func (c *connection) report(err error) {
	if errors.Is(err, context.Canceled) {
		return
	}
	p, now := &c.pulse, time.Now().UTC()
	p.Lock()
	defer p.Unlock()
	if p.unshared = true; err != nil {
		p.Failed, p.Error = now, err.Error()
	} else if p.Worked = now; !p.logged.IsZero() && now.Sub(p.Failed) > time.Minute {
		p.logged = time.Time{}
		c.hub.log.Info("a connection works again", "connection", c.name)
	}
	if err != nil && now.Sub(p.logged) > time.Minute {
		p.logged = now
		c.hub.log.Error("a connection failed", "connection", c.name, "error", err)
	}
}

// addTo brings a stored state up to date.
func (p *pulse) addTo(stored *store.Connection) {
	p.Lock()
	defer p.Unlock()
	if p.Worked.After(stored.Worked) {
		stored.Worked = p.Worked
	}
	if p.Failed.After(stored.Failed) {
		stored.Failed, stored.Error = p.Failed, p.Error
	}
}

func (c *connection) share(ctx context.Context) {
	set := func(unshared bool) (was bool) {
		c.pulse.Lock()
		defer c.pulse.Unlock()
		was, c.pulse.unshared = c.pulse.unshared, unshared
		return was
	}
	if set(false) && c.hub.Desk.EditConnection(ctx, c.caller(), c.name, func(stored *store.Connection) error { c.pulse.addTo(stored); return nil }) != nil {
		set(true)
	}
}

// Health lists the connections. A hook that needs no set-up is among them once it has been used.
func (h *Hub) Health(ctx context.Context, who desk.Caller) ([]Health, error) {
	pending, err := h.Desk.PendingActions(ctx, who)
	if err != nil {
		return nil, err
	}
	all := []Health{}
	for _, c := range h.all {
		stored, err := h.Desk.Connection(ctx, who, c.name)
		if err != nil {
			return nil, err
		}
		c.pulse.addTo(&stored)
		if health := c.health(stored, pending); health.State != Idle || !c.implicit {
			all = append(all, health)
		}
	}
	return all, nil
}

func (c *connection) health(stored store.Connection, pending []store.Action) Health {
	health := Health{Name: c.name, Kind: c.Kind, State: Working, Imported: stored.Sync.Tickets, Worked: stored.Worked, Failed: stored.Failed, Error: stored.Error}
	switch {
	case stored.Failed.After(stored.Worked):
		health.State = Failing
	case c.feed != nil && !stored.Sync.Imported:
		health.State = Importing
	case stored.Worked.IsZero():
		health.State = Idle
	}
	if current := stored.Sync.Current; c.feed != nil && !current.IsZero() {
		health.Lag = time.Since(current).Seconds()
	} else if c.feed != nil && !stored.Sync.Mark.IsZero() {
		health.Lag = max(time.Since(stored.Sync.Mark).Seconds(), 0)
	}
	for _, action := range pending {
		if action.Outlet == c.name {
			health.Pending, health.Lag = health.Pending+1, max(health.Lag, time.Since(action.Logged).Seconds())
		}
	}
	return health
}
