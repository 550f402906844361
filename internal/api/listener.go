package api

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"
)

// shutdownGrace is how long requests may take to finish once the service is told to stop.
const shutdownGrace = 25 * time.Second

// Listener is a bound address, which does not answer until [Listener.Serve].
type Listener struct {
	net.Listener
	URL string
	tls *tls.Config
}

// Listen binds an address, for HTTPS if the files of a certificate and its key are named.
func Listen(ctx context.Context, address, cert, key string) (*Listener, error) {
	l := &Listener{URL: "http://"}
	if cert != "" {
		pair, err := tls.LoadX509KeyPair(cert, key)
		if err != nil {
			return nil, fmt.Errorf("cannot use the TLS certificate: %w", err)
		}
		l.URL, l.tls = "https://", &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	var err error
	if l.Listener, err = new(net.ListenConfig).Listen(ctx, "tcp", address); err != nil {
		return nil, err
	}
	l.URL += l.Addr().String()
	return l, nil
}

// BrowserURL is URL with localhost for an address that stands for all of the machine's.
func (l *Listener) BrowserURL() string {
	if address, ok := l.Addr().(*net.TCPAddr); ok && address.IP.IsUnspecified() {
		return strings.Replace(l.URL, address.String(), fmt.Sprint("localhost:", address.Port), 1)
	}
	return l.URL
}

// Serve answers until ctx ends, and then lets the requests in flight finish.
func (l *Listener) Serve(ctx context.Context, handler http.Handler, log *slog.Logger) error {
	if address, ok := l.Addr().(*net.TCPAddr); ok && l.tls == nil && !address.IP.IsLoopback() {
		log.Warn("tokens and tickets cross the network unencrypted, unless a proxy adds TLS")
	}
	server := &http.Server{
		Handler: handler, TLSConfig: l.tls, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		// A client that stops sending or reading must not keep its place among the requests in flight.
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() {
		if l.tls != nil {
			failed <- server.ServeTLS(l.Listener, "", "")
		} else {
			failed <- server.Serve(l.Listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("stopping")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(ctx); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
