//go:build linux

package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/firsthop/firsthop/internal/must"
)

func TestQuickLimits(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "firsthop")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/firsthop").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	r := runner{binary: binary, picks: func(b bounds) bool { return !b.slow }, tell: func(name, outcome string, err error) {
		if t.Log(name, outcome); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}}
	must.Do(t, r.run(t.Context()))
}
