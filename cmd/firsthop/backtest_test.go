package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/internal/testenv"
	"github.com/firsthop/firsthop/ticket"
)

// outputOf runs a program. TestMain has put firsthop on PATH.
func outputOf(t *testing.T, stdin []byte, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	return out
}

func TestBacktestAgreesWithTheYardstick(t *testing.T) {
	python := testenv.Program(t, "python3")
	var packed bytes.Buffer
	lines := gzip.NewWriter(&packed)
	for i, made := range sample.History(sample.Options{Tickets: 600}) {
		if made.Status == ticket.Cancelled { // the yardstick knows neither these nor dated notes
			continue
		}
		for j := range made.Route {
			made.Route[j].NoteAt = time.Time{}
		}
		if i%5 == 0 {
			made.Created, made.Resolved, made.Route = time.Time{}, time.Time{}, nil
		}
		if err := json.NewEncoder(lines).Encode(made); err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "set.jsonl.gz")
	if err := lines.Close(); err != nil || os.WriteFile(path, packed.Bytes(), 0o600) != nil {
		t.Fatal("cannot write the history", err)
	}

	var want map[string]any
	var got struct{ Results []map[string]any }
	if err := json.Unmarshal(outputOf(t, nil, python, "-B", "../../bench/yardstick.py", path), &want); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(outputOf(t, nil, "firsthop", "backtest", path, "--format", "json"), &got); err != nil {
		t.Fatal(err)
	}
	for _, figure := range []string{"p@1", "p@3", "mstr", "auto@80"} {
		if a, b := got.Results[0][figure].(float64), want[figure].(float64); math.Abs(a-b) > 1e-4 {
			t.Errorf("%s is %g, and the yardstick's %g", figure, a, b)
		}
	}
}
