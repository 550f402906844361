package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/atomicfile"
)

// checkOutput fails now if the file that a flag names could not be written later, or if that would
// destroy something: an input or, after a slip such as "--model *.csv", a file of another kind.
func checkOutput(flag, path string, inputs []string, isSameKind func(start []byte) bool) error {
	if path == "" || path == "-" {
		return fmt.Errorf("%w: --%s needs the name of a file", errUsage, flag)
	}
	if err := atomicfile.Check(path); err != nil {
		return err
	}
	existing, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, name := range inputs {
		if input, err := os.Stat(name); err == nil && os.SameFile(input, existing) {
			return fmt.Errorf("%w: --%s %s would overwrite the tickets that it is made from", errUsage, flag, path)
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 64))
	if len(start) > 0 && !isSameKind(start) {
		return fmt.Errorf("%s exists and is not a %s: choose another name, or remove it first", path, flag)
	}
	return err
}

func isModel(start []byte) bool {
	_, err := firsthop.Parse(start)
	return !errors.Is(err, firsthop.ErrNotModel)
}

func isWebPage(start []byte) bool { return bytes.HasPrefix(start, []byte("<")) }

// inFiles names the files in an error about what they hold.
func inFiles(paths []string, err error) error {
	return fmt.Errorf("%s: %w", fileNames(paths, filepath.Clean), err)
}

func fileNames(paths []string, shorten func(string) string) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		if names[i] = shorten(path); path == "-" {
			names[i] = "standard input"
		}
	}
	return strings.Join(names, ", ")
}
