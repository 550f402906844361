package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/firsthop/firsthop/internal/atomicfile"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "model")
	errFull := errors.New("the disk is full")
	held := ""
	for _, step := range []struct {
		content, want string
		failure       error
	}{{"first", "first", nil}, {"half", "first", errFull}, {"second", "second", nil}} {
		err := atomicfile.Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, step.content)
			if during, _ := os.ReadFile(path); string(during) != held {
				t.Errorf("a reader saw %q", during)
			}
			return errors.Join(err, step.failure)
		})
		if err := atomicfile.Check(path); err != nil {
			t.Error(err)
		}
		content, _ := os.ReadFile(path)
		left, _ := os.ReadDir(folder)
		if held = string(content); !errors.Is(err, step.failure) || held != step.want || len(left) != 1 {
			t.Fatalf("writing %q: %v, and %v holds %q", step.content, err, left, held)
		}
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestPathsThatCannotBeWritten(t *testing.T) {
	folder := t.TempDir()
	for _, path := range []string{folder, filepath.Join(folder, "missing", "model")} {
		for _, err := range []error{atomicfile.Check(path), atomicfile.Write(path, func(io.Writer) error { return nil })} {
			if err == nil || !strings.Contains(err.Error(), "cannot write "+path+": ") {
				t.Errorf("%s: got %v", path, err)
			}
		}
	}
}
