package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// work reports the given number of one-second steps, on a fake clock.
func work(t *testing.T, columns, steps int) string {
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		m := New(&out)
		m.columns = columns
		for done := range steps + 1 {
			m.Report("training the network", done, steps)
			time.Sleep(time.Second)
		}
		m.Clear()
	})
	return out.String()
}

func TestQuickWorkIsSilentInALog(t *testing.T) {
	if out := work(t, 0, 3); out != "" {
		t.Errorf("got %q", out)
	}
}

func TestLongWorkLogsSparselyWithAnEstimate(t *testing.T) {
	lines := strings.Split(work(t, 0, 1000), "\n")
	if want := "training the network: 1%, about 16m29s left"; lines[1] != want {
		t.Errorf("got %q, want %q", lines[1], want)
	}
	if len(lines) > 50 {
		t.Errorf("%d lines", len(lines))
	}
}

func TestBarFitsTheTerminalAndIsErased(t *testing.T) {
	for _, columns := range []int{10, 50, 120} {
		out, eraseLine := work(t, columns, 20), "\r"+strings.Repeat(" ", columns-1)+"\r"
		if !strings.HasSuffix(out, eraseLine) || !strings.Contains(out, "[====") || strings.Contains(out, "\n") {
			t.Errorf("got %q", out)
		}
		for line := range strings.SplitSeq(out, eraseLine) {
			if len(line) >= columns {
				t.Errorf("%q is wider than %d", line, columns)
			}
		}
	}
}

func TestAnnouncementsAlwaysShow(t *testing.T) {
	var out strings.Builder
	New(&out).Report("downloading", 0, 0)
	if out.String() != "downloading\n" {
		t.Errorf("got %q", out.String())
	}
}
