package atomicfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Check says why [Write] could not or should not replace path, so that long work can fail before it starts.
func Check(path string) error {
	draft, err := newDraft(path)
	if err != nil {
		return err
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

// newDraft makes the file that will take path's place.
func newDraft(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot write %s: it is a folder or a device, not a file", path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return draft, nil
}
