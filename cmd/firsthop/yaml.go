package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/config"
)

func printYAML(cmd *cobra.Command, v any) error {
	text, err := config.Encode(v)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(text)
	}
	return err
}

func readYAML(cmd *cobra.Command, path string, v any) error {
	return withFile(cmd, path, func(file io.Reader) error {
		if err := config.Decode(file, v); err != nil {
			return fmt.Errorf("%w; \"%s --help\" has an example", err, cmd.CommandPath())
		}
		return nil
	})
}

// withFile opens a file, or standard input for -, and names it in the error of what reads it.
func withFile(cmd *cobra.Command, path string, read func(io.Reader) error) error {
	content := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		content = file
	}
	if err := read(content); err != nil {
		return inFiles([]string{path}, err)
	}
	return nil
}
