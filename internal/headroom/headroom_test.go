package headroom

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheGarbageAllowedFollowsTheHeap(t *testing.T) {
	for megabytes, want := range map[uint64]int{0: 1200, 24: 200, 300: 100, 1024: 50, 8192: 25} {
		if got := percent(megabytes << 20); got != want {
			t.Errorf("a heap of %d MB may grow by %d%%, want %d%%", megabytes, got, want)
		}
	}
}

func TestEachCollectionAdjustsTheNext(t *testing.T) {
	t.Setenv("GOGC", "")
	Keep()
	await := func(isRight func(percent uint64) bool) {
		t.Helper()
		setting := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(10 * time.Millisecond) {
			runtime.GC()
			if metrics.Read(setting); isRight(setting[0].Value.Uint64()) {
				return
			}
		}
		t.Fatalf("it stays at %d%%", setting[0].Value.Uint64())
	}
	held := make([]byte, 2*small)
	await(func(percent uint64) bool { return percent == 100 })
	runtime.KeepAlive(held)
	await(func(percent uint64) bool { return percent > 200 })
}
