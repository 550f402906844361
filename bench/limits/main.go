//go:build linux

// Command limits tries each limit that the docs state, just inside and past it, on the built program
// under a cap on memory and processor time. Its test runs the quick trials.
package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
)

// A trial has these unless it says otherwise.
const usualMB, usualSeconds = 1024, 30

// bounds say where a limit is, and what a refusal must say. Where past is 0, nothing is refused: the rest is cut or waits.
type bounds struct {
	name         string
	inside, past int
	refusal      string
	slow         bool
}

// runner tries the limits that its filter picks, and tells of each side of each.
type runner struct {
	binary, folder string
	picks          func(bounds) bool
	tell           func(name, outcome string, err error)
}

func main() {
	binary := flag.String("firsthop", "./firsthop", "the program")
	only := flag.String("only", "", "a pattern for the names of the limits to try; the largest takes 16 GB of temporary files")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	failed := false
	r := runner{binary: *binary, picks: func(b bounds) bool { return pattern.MatchString(b.name) }, tell: func(name, outcome string, err error) {
		if fmt.Printf("%-50s %s\n", name, outcome); err != nil {
			failed = true
			fmt.Println("  FAILED:", err)
		}
	}}
	if err == nil {
		err = r.run(context.Background())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	if err != nil || failed {
		os.Exit(1)
	}
}

func (r *runner) run(ctx context.Context) (err error) {
	if r.binary, err = filepath.Abs(r.binary); err != nil {
		return err
	}
	if r.folder, err = os.MkdirTemp("", "firsthop-limits"); err != nil {
		return err
	}
	defer os.RemoveAll(r.folder)
	for name, content := range map[string]string{
		"history":  `{"title": "vpn drops", "resolver": "ana"}` + "\n" + `{"title": "printer jams", "resolver": "bo"}`,
		"settings": "connections: {pagerduty: {secret: {file: " + filepath.Join(r.folder, "key") + "}}}",
		"key":      signingKey,
	} {
		err = cmp.Or(err, os.WriteFile(filepath.Join(r.folder, name), []byte(content), 0o600))
	}
	if _, failure := r.command(ctx, commandTrial{call: "import history"}, 0); cmp.Or(err, failure) != nil {
		return cmp.Or(err, failure)
	}
	for _, trial := range commandTrials() {
		r.both(trial.bounds, func(n int) (string, error) { return r.command(ctx, trial, n) })
	}
	return r.serve(ctx)
}

// errRefused marks a refusal, as opposed to a crash or a cap.
var errRefused = errors.New("refused")

func (r *runner) both(b bounds, try func(n int) (outcome string, err error)) {
	if !r.picks(b) {
		return
	}
	outcome, err := try(b.inside)
	if r.tell(fmt.Sprint(b.name, ": ", b.inside), outcome, err); b.past == 0 {
		return
	}
	if outcome, err = try(b.past); errors.Is(err, errRefused) && strings.Contains(err.Error(), b.refusal) {
		outcome, err = outcome+", refused", nil
	} else {
		err = errors.Join(fmt.Errorf("want a refusal with %q", b.refusal), err)
	}
	r.tell(fmt.Sprint(b.name, ": ", b.past), outcome, err)
}

// capped is the start of a command that runs the program.
func (r *runner) capped(megabytes, seconds int) []string {
	return []string{"sh", "-c", fmt.Sprintf(`ulimit -d %d && ulimit -t %d && cd "$0" && exec "$@"`, megabytes<<10, seconds), r.folder, r.binary}
}

// command runs a call, in which N is the size, and "input" or standard input what the trial writes.
func (r *runner) command(ctx context.Context, trial commandTrial, n int) (string, error) {
	call := append(r.capped(cmp.Or(trial.megabytes, usualMB), cmp.Or(trial.seconds, usualSeconds)), strings.Fields(strings.ReplaceAll(trial.call, "N", fmt.Sprint(n)))...)
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, call[0], call[1:]...)
	cmd.Stderr, cmd.Env = &said, append(os.Environ(), "FIRSTHOP_DATABASE=")
	fill := func(file io.WriteCloser) error {
		buffered := bufio.NewWriterSize(file, 1<<20)
		trial.input(buffered, n)
		return errors.Join(buffered.Flush(), file.Close())
	}
	if strings.HasSuffix(trial.call, " -") {
		reader, writer := io.Pipe()
		defer reader.Close()
		cmd.Stdin = reader
		go func() { _ = fill(writer) }() // a refusal closes the pipe
	} else if trial.input != nil {
		file, err := os.Create(filepath.Join(r.folder, "input"))
		if err != nil {
			return "", err
		}
		if err := fill(file); err != nil {
			return "", err
		}
	}
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return "", err
	}
	state := cmd.ProcessState
	outcome := fmt.Sprintf("%6.2f s %5d MB", (state.UserTime() + state.SystemTime()).Seconds(), state.SysUsage().(*syscall.Rusage).Maxrss>>10)
	if _, message, named := strings.Cut(said.String(), "firsthop: "); err != nil && named && !strings.Contains(said.String(), "goroutine ") {
		return outcome, fmt.Errorf("%w: %.300s", errRefused, message)
	} else if err != nil {
		return outcome, fmt.Errorf("%w: %.300s", err, &said)
	}
	return outcome, nil
}
