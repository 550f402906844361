//go:build unix

package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAModelSurvivesAnInterruptedTrain(t *testing.T) {
	folder := t.TempDir()
	model := filepath.Join(folder, "model")
	history := outputOf(t, nil, "firsthop", "sample", "--tickets", "300")
	outputOf(t, history, "firsthop", "train", "-", "--model", model, "--ranker", "busiest")
	before, err := os.ReadFile(model)
	if err != nil {
		t.Fatal(err)
	}
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		train := exec.CommandContext(ctx, "firsthop", "train", "-", "--model", model, "--ranker", "cnn-att", "--param", "epochs=1000")
		train.Stdin = bytes.NewReader(history)
		pipe, err := train.StderrPipe()
		if err != nil || train.Start() != nil {
			t.Fatal("cannot start", err)
		}
		stderr := bufio.NewReader(pipe)
		if _, err := stderr.ReadString('\n'); err != nil { // it has read the history
			t.Fatal(err)
		}
		time.Sleep(200 * time.Millisecond)
		if err := train.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		rest, _ := io.ReadAll(stderr)
		err = train.Wait()
		if signal == os.Interrupt && (train.ProcessState.ExitCode() != exitFailed || !strings.HasSuffix(string(rest), "firsthop: interrupted\n")) {
			t.Errorf("Ctrl-C gave %v and %q", err, rest)
		}
		after, _ := os.ReadFile(model)
		if left, _ := os.ReadDir(folder); !bytes.Equal(after, before) || len(left) != 1 {
			t.Errorf("%v changed the model, or left %v", signal, left)
		}
	}
}

func TestCtrlCEndsAWaitForInput(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	train := exec.CommandContext(ctx, "firsthop", "train", "-", "--model", filepath.Join(t.TempDir(), "model"))
	var stderr strings.Builder
	train.Stderr = &stderr
	stdin, err := train.StdinPipe()
	if err != nil || train.Start() != nil {
		t.Fatal("cannot start", err)
	}
	// More than a pipe holds, so the program is reading once this returns.
	if _, err := stdin.Write(outputOf(t, nil, "firsthop", "sample", "--tickets", "500")); err != nil {
		t.Fatal(err)
	}
	if err := train.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := train.Wait(); stderr.String() != "firsthop: interrupted\n" {
		t.Errorf("got %v and %q", err, &stderr)
	}
}
