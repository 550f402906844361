package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/api"
	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/progress"
	"github.com/firsthop/firsthop/internal/web"
)

const leastToken = 16

type serveOptions struct {
	desk   deskFlags
	listen string
	tls    config.TLS
	demo   bool
}

func newServeCommand() *cobra.Command {
	var o serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the dispatcher: route tickets until they are resolved, and learn from each",
		Long: `Run the dispatcher: route tickets until they are resolved, and learn from each.
It serves the HTTP API and the web console. The first start prints an administrator's token
and a link that signs in with it, unless FIRSTHOP_ADMIN_TOKEN sets one.

Post tickets to /v1/tickets, and alerts to /v1/hooks/alertmanager, grafana or zabbix, with the header
Authorization: Bearer TOKEN. "firsthop tokens create NAME --role intake" makes a token for that.`,
		Example: `  firsthop serve --demo
  firsthop serve --database postgres://firsthop@db/firsthop --listen :8443 --tls-cert cert.pem --tls-key key.pem`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runServe(cmd, o) },
	}
	o.desk.register(cmd)
	cmd.Flags().StringVar(&o.listen, "listen", "", "the `address` to listen on (default \""+config.Default().Listen+"\")")
	cmd.Flags().StringVar(&o.tls.Cert, "tls-cert", "", "serve HTTPS with this certificate `file`")
	cmd.Flags().StringVar(&o.tls.Key, "tls-key", "", "the certificate's key `file`")
	cmd.Flags().BoolVar(&o.demo, "demo", false, "start without connections on a made-up desk, which is thrown away unless --data or --database is given")
	return cmd
}

func runServe(cmd *cobra.Command, o serveOptions) (err error) {
	c, err := o.desk.load()
	if err != nil {
		return err
	}
	c.Listen, c.TLS = cmp.Or(o.listen, c.Listen), cmp.Or(o.tls, c.TLS)
	if err := c.Check(); err != nil {
		return fmt.Errorf("%w: %w", errUsage, err)
	}
	if o.demo { // made-up tickets must reach no real chat or tracker
		c.Connections = nil
	}
	if o.demo && o.desk.data == "" && o.desk.database == "" {
		if c.Data, err = os.MkdirTemp("", "firsthop-demo"); err != nil {
			return err
		}
		c.Database = ""
		defer func() { err = errors.Join(err, os.RemoveAll(c.Data)) }()
	}
	ctx, log := cmd.Context(), newLog(cmd.ErrOrStderr(), c.Log)
	listener, err := api.Listen(ctx, c.Listen, c.TLS.Cert, c.TLS.Key)
	if _, refused := errors.AsType[*net.OpError](err); refused {
		return fmt.Errorf("%w; choose another address with --listen", err)
	} else if err != nil {
		return err
	}
	defer listener.Close()

	hub, err := connect.New(c.Connections, log)
	if err != nil {
		return err
	}
	options := deskOptions(c)
	options.Log, options.AdminToken, options.Outlets = log, os.Getenv("FIRSTHOP_ADMIN_TOKEN"), hub.Outlets()
	if size := len(options.AdminToken); size > 0 && size < leastToken {
		log.Warn(fmt.Sprintf("FIRSTHOP_ADMIN_TOKEN can be guessed; give it at least %d random characters, or unset it to have a token made", leastToken))
	}
	d, err := desk.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	c.Console.URL = strings.TrimSuffix(cmp.Or(c.Console.URL, listener.BrowserURL()), "/")
	hub.Desk, hub.Console = d, c.Console.URL
	token, err := startDesk(ctx, cmd, d, c, o.demo)
	if err != nil {
		return err
	}
	defer hub.Start(ctx)()
	mux := http.NewServeMux()
	api.Register(mux, d, api.Options{
		Version: version(), InFlight: c.Limits.InFlight, PerSecond: c.Limits.PerSecond, Metrics: prometheus.NewRegistry(), Log: log, Hub: hub,
	})
	console, err := web.Register(mux, d, web.Options{Console: c.Console, InFlight: c.Limits.InFlight, Log: log, Hub: hub})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, console.Close()) }()
	if o.demo {
		token = cmp.Or(token, options.AdminToken)
	}
	if token != "" {
		link, err := console.Link(ctx, token)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Open this link to sign in to the console (it works once):", link)
	} else if options.AdminToken == "" && c.Console.OIDC == nil {
		fmt.Fprintln(cmd.OutOrStdout(), `Sign in to the console with a token. If yours is lost, "firsthop tokens create NAME --role admin" makes another.`)
	}
	if !d.Ready() {
		log.Warn(desk.ErrNoModel.Error())
	}
	fmt.Fprintln(cmd.OutOrStdout(), "Listening on", listener.URL)
	return listener.Serve(ctx, mux, log)
}

// startDesk returns the administrator's token, if it had to make one.
func startDesk(ctx context.Context, cmd *cobra.Command, d *desk.Desk, c config.Config, demo bool) (string, error) {
	if demo {
		cmd.PrintErrln(madeUp)
		meter := progress.New(cmd.ErrOrStderr())
		err := d.FillDemo(ctx, meter.Report)
		if meter.Clear(); err != nil {
			return "", err
		}
	}
	if c.Dispatch != nil {
		if err := d.Configure(ctx, c.Dispatch); err != nil {
			return "", err
		}
	}
	if err := d.Start(ctx); err != nil {
		return "", err
	}
	secret, err := d.FirstToken(ctx)
	if secret != "" {
		fmt.Fprintln(cmd.OutOrStdout(), "The administrator's token, shown only this once:", secret)
	}
	return secret, err
}

func newLog(w io.Writer, c config.Log) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.Level}
	if c.Format == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}
