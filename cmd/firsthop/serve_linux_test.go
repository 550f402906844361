package main

import (
	"testing"

	"golang.org/x/sys/unix"

	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store/storetest"
)

// A limit on the size of the server's files stands in for a full disk: its writes fail, and its reads work.
func TestAFullDisk(t *testing.T) {
	t.Parallel()
	s := serve(t, sampleDesk(t, storetest.SQLite(t))...)
	var usual unix.Rlimit
	must.Do(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, nil, &usual))
	limit := func(bytes uint64) func() {
		return func() {
			must.Do(t, unix.Prlimit(s.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: usual.Max}, nil))
		}
	}
	survivesOutage(t, s, limit(100_000), limit(usual.Cur))
}
