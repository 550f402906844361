package main

import (
	"bufio"
	"cmp"
	"net"
	"net/http"
	"time"
)

// line is one client's connection. The load generator shares the cores with what it measures,
// so it does without the two goroutines that [http.Transport] passes each request through.
type line struct {
	conn     net.Conn
	buffered *bufio.ReadWriter
}

func (l *line) RoundTrip(request *http.Request) (response *http.Response, err error) {
	if l.conn == nil {
		if l.conn, err = new(net.Dialer).DialContext(request.Context(), "tcp", request.URL.Host); err != nil {
			return nil, err
		}
		l.buffered = bufio.NewReadWriter(bufio.NewReader(l.conn), bufio.NewWriterSize(l.conn, 64<<10))
	}
	if err = cmp.Or(l.conn.SetDeadline(time.Now().Add(time.Minute)), request.Write(l.buffered.Writer), l.buffered.Flush()); err == nil {
		response, err = http.ReadResponse(l.buffered.Reader, request)
	}
	if err != nil {
		l.close()
	}
	return response, err
}

func (l *line) close() {
	if l.conn != nil {
		_ = l.conn.Close() // nothing more is expected on it
		l.conn = nil
	}
}
