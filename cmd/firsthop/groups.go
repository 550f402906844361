package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// addSection adds commands under a title in the help, which sorts them by what a user has come to do.
func addSection(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// group gathers subcommands. Without one it shows its help, and an unknown one is a wrong call.
func group(use, short string, subcommands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(subcommands...)
	return cmd
}

// namedArgs wants one argument for each name in the command's line of usage.
func namedArgs(cmd *cobra.Command, args []string) error {
	switch wanted := len(strings.Fields(cmd.Use)) - 1; {
	case len(args) < wanted:
		return missing(cmd)
	case len(args) > wanted:
		return fmt.Errorf("%q is one argument too many: call it as %s", args[wanted], usage(cmd))
	}
	return nil
}

func missing(cmd *cobra.Command) error {
	return fmt.Errorf("something is missing: call it as %s", usage(cmd))
}

func usage(cmd *cobra.Command) string { return cmd.Parent().CommandPath() + " " + cmd.Use }
