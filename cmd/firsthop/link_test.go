package main

import (
	"io"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/firsthop/firsthop/internal/must"
)

// link passes connections on to a PostgreSQL server, until it is cut.
type link struct {
	net.Listener
	// URL names the same database, by way of the link.
	URL   string
	mutex sync.Mutex
	cut   bool
	open  []net.Conn
}

func newLink(t *testing.T, database string) *link {
	server, err := pgconn.ParseConfig(database)
	must.Do(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.Do(t, err)
	l := &link{Listener: listener}
	address, err := url.Parse(database)
	must.Do(t, err)
	query := address.Query()
	query.Del("host")
	query.Del("port")
	address.Host, address.RawQuery = l.Addr().String(), query.Encode()
	l.URL = address.String()
	t.Cleanup(func() { _ = l.Close(); l.set(false) })
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			l.join(near, server)
		}
	}()
	return l
}

func (l *link) join(near net.Conn, server *pgconn.Config) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.cut {
		_ = near.Close()
		return
	}
	network, address := pgconn.NetworkAddress(server.Host, server.Port)
	far, err := net.Dial(network, address)
	if err != nil {
		_ = near.Close()
		return
	}
	l.open = append(l.open, near, far)
	go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
	go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
}

func (l *link) set(up bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.cut = !up; l.cut {
		for _, connection := range l.open {
			_ = connection.Close()
		}
	}
}
