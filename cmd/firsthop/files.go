package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/atomicfile"
)

// checkOutput fails now if a result could not be written later, or would replace one of the inputs.
func checkOutput(flag, path string, inputs []string) error {
	if path == "" || path == "-" {
		return fmt.Errorf("%w: %s needs the name of a file", errUsage, flag)
	}
	if output, err := os.Stat(path); err == nil {
		for _, name := range inputs {
			if input, err := os.Stat(name); err == nil && os.SameFile(input, output) {
				return fmt.Errorf("%w: %s %s would overwrite the tickets that it is made from", errUsage, flag, path)
			}
		}
	}
	return atomicfile.Check(path)
}

// checkModelOutput also keeps a slip such as "train --model *.csv" from destroying a file.
func checkModelOutput(path string, inputs []string) error {
	if err := checkOutput("--model", path, inputs); err != nil {
		return err
	}
	old, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer old.Close()
	start, err := io.ReadAll(io.LimitReader(old, 64))
	if _, refusal := firsthop.Parse(start); len(start) > 0 && errors.Is(refusal, firsthop.ErrNotModel) {
		return fmt.Errorf("%s exists and is not a firsthop model: choose another name, or remove it first", path)
	}
	return err
}

// inFiles names the files in an error about what they hold.
func inFiles(paths []string, err error) error {
	names := make([]string, len(paths))
	for i, path := range paths {
		if names[i] = path; path == "-" {
			names[i] = "standard input"
		}
	}
	return fmt.Errorf("%s: %w", strings.Join(names, ", "), err)
}
