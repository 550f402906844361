// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// Write gives path the bytes that fill writes, readable by its owner alone.
// If anything fails, or the process dies, the file that was there is untouched.
func Write(path string, fill func(io.Writer) error) error {
	draft, err := newDraft(path)
	if err != nil {
		return err
	}
	err = errors.Join(fill(draft), draft.Sync(), draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot write %s: %w", path, err), os.Remove(draft.Name()))
	}
	return nil
}
