package api

import (
	"context"
	"io"
)

// maxLargeAtOnce bodies past maxBody are held at once, which bounds memory whatever the requests in flight.
const maxLargeAtOnce = 4

// queuedBody waits for one of a few places once it turns out to be large.
type queuedBody struct {
	io.ReadCloser
	ctx    context.Context
	places chan struct{}
	read   int
	placed bool
}

func (b *queuedBody) Read(into []byte) (int, error) {
	if b.read > maxBody && !b.placed {
		select {
		case b.places <- struct{}{}:
			b.placed = true
		case <-b.ctx.Done():
			return 0, b.ctx.Err()
		}
	}
	n, err := b.ReadCloser.Read(into)
	b.read += n
	return n, err
}

func (b *queuedBody) leave() {
	if b.placed {
		<-b.places
	}
}
