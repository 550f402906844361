package main

import (
	"io"
	"net"
	"sync"
	"testing"
)

// link passes connections on to a server, until it is cut.
type link struct {
	net.Listener
	mutex sync.Mutex
	cut   bool
	open  []net.Conn
}

func newLink(t *testing.T, server string) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	succeeds(t, err)
	l := &link{Listener: listener}
	t.Cleanup(func() { _ = l.Close(); l.set(false) })
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			l.join(near, server)
		}
	}()
	return l
}

func (l *link) join(near net.Conn, server string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.cut {
		_ = near.Close()
		return
	}
	far, err := net.Dial("tcp", server)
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
