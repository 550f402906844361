package main

import (
	"context"
	"io"
)

// interruptible lets Ctrl-C end a read that waits on a terminal or an idle pipe.
// The abandoned read may still fill its buffer, which is harmless as the program is ending.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = r.Reader.Read(buffer)
		done <- err
	}()
	select {
	case err := <-done:
		return n, err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}
