package main

import "github.com/spf13/cobra"

// groupCommands sorts the help's list of commands by what a user has come to do.
func groupCommands(root *cobra.Command) {
	root.AddGroup(
		&cobra.Group{ID: "try", Title: "Try it:"},
		&cobra.Group{ID: "files", Title: "Work with files:"},
		&cobra.Group{ID: "desk", Title: "Run a desk:"},
	)
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "demo", "sample", "backtest":
			cmd.GroupID = "try"
		case "inspect", "convert", "train", "rank", "experts":
			cmd.GroupID = "files"
		default:
			cmd.GroupID = "desk"
		}
	}
}
