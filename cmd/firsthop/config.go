package main

import (
	"crypto/tls"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/output"
)

func newConfigCommand() *cobra.Command {
	return group("config", "Work with the service's configuration file", &cobra.Command{
		Use:     "check FILE",
		Short:   "Check a configuration file, without connecting to anything",
		Example: "  firsthop config check firsthop.yaml",
		Args:    namedArgs,
		RunE:    func(cmd *cobra.Command, paths []string) error { return runCheck(cmd, paths[0]) },
	})
}

func runCheck(cmd *cobra.Command, path string) error {
	c, err := config.Load(path)
	if err != nil {
		return err
	}
	if c.TLS.Cert != "" {
		if _, err := tls.LoadX509KeyPair(c.TLS.Cert, c.TLS.Key); err != nil {
			return fmt.Errorf("%s: cannot use the TLS certificate: %w", path, err)
		}
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s is valid.\n", output.Line(path))
	return nil
}
