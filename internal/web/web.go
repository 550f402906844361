// Package web is the console: the desk's face for people. Pages are drawn on the server, and work
// without script; static/ adds keys and live updates. Like the API, it holds no rules of its own.
package web

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
)

const defaultSession = 12 * time.Hour

// Options set up the console.
type Options struct {
	config.Console
	// InFlight requests are served at once.
	InFlight int
	Log      *slog.Logger
	// Hub may be nil, for a desk without connections.
	Hub *connect.Hub
}

// Console serves the pages of one desk.
type Console struct {
	options  Options
	desk     *desk.Desk
	mux      *http.ServeMux
	origins  *http.CrossOriginProtection
	serving  chan struct{}
	provider provider
	setup    setup
	outage   rate.Sometimes
}

// Register adds the console to a mux, at every path that nothing else has. options.URL must be set.
func Register(mux *http.ServeMux, d *desk.Desk, options Options) (*Console, error) {
	options.URL = strings.TrimSuffix(options.URL, "/")
	c := &Console{options: options, desk: d, mux: http.NewServeMux(), origins: http.NewCrossOriginProtection(), serving: make(chan struct{}, options.InFlight)}
	c.outage.Interval = 10 * time.Second
	c.setup.ctx, c.setup.cancel = context.WithCancel(context.Background())
	c.mux.HandleFunc("GET /static/{name}", serveStatic)
	c.signInRoutes()
	c.queueRoutes()
	c.expertRoutes()
	c.performanceRoutes()
	c.settingsRoutes()
	c.setupRoutes()
	c.route("/", nil, func(*visit) error { return problemError{http.StatusNotFound, "There is no such page."} })
	mux.Handle("/", c.guard(c.mux))
	return c, c.origins.AddTrustedOrigin(options.URL) // a proxy may change the Host header
}

// Link returns an address that signs one browser in as the holder of a token.
// The code is in the fragment, which reaches no log.
func (c *Console) Link(ctx context.Context, token string) (string, error) {
	code, err := c.desk.Invite(ctx, token)
	return c.options.URL + "/signin#" + code, err
}

// Close stops an import that is running, and deletes the uploads.
func (c *Console) Close() error { return c.setup.close() }

func (c *Console) sessionLength() time.Duration {
	return cmp.Or(time.Duration(c.options.Session), defaultSession)
}
