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
	text, err := readWhole(cmd, path)
	if err != nil {
		return err
	}
	if err := config.Decode(text, v); err != nil {
		return fmt.Errorf("%w; \"%s --help\" has an example", inFiles([]string{path}, err), cmd.CommandPath())
	}
	return nil
}

func readWhole(cmd *cobra.Command, path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(cmd.InOrStdin())
	}
	return os.ReadFile(path)
}
