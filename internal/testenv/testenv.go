// Package testenv lets a test depend on a server, a browser, a model or outside data.
// Where the thing is missing the test is skipped, except in CI, which must provide everything.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// InCI reports whether a missing requirement is a failure.
func InCI() bool { return os.Getenv("CI") == "true" }

// Skipf skips the test with a reason, or fails it in CI.
func Skipf(t testing.TB, format string, args ...any) {
	t.Helper()
	if InCI() {
		t.Fatalf("CI must not skip this test: "+format, args...)
	}
	t.Skipf(format, args...)
}

// Program returns the path of the first of the named programs that is installed.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Skipf(t, "needs one of %q on PATH", names)
	return ""
}

// Variable returns an environment variable that the test needs. what describes its value.
func Variable(t testing.TB, name, what string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		Skipf(t, "set %s to %s", name, what)
	}
	return value
}
