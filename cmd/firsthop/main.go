// Command firsthop sends help-desk tickets to the right expert on the first hop.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/headroom"
	"github.com/firsthop/firsthop/internal/output"
)

const (
	exitFailed    = 1
	exitWrongCall = 2
)

// errUsage marks a wrong call that only the command itself can see.
var errUsage = errors.New("wrong call")

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "firsthop",
		Short: "Send each ticket to the right expert on the first hop",
		Long: `Send each ticket to the right expert on the first hop.

firsthop learns from a help desk's history who resolves what. Start with "firsthop demo",
then try it on an export of your own: "firsthop backtest FILE --report report.html".`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addSection(root, "Try it:", newDemoCommand(), newSampleCommand(), newBacktestCommand())
	addSection(root, "Work with files:", newInspectCommand(), newConvertCommand(), newTrainCommand(), newRankCommand(), newExpertsCommand())
	addSection(root, "Run a desk:", newImportCommand(), newServeCommand(), newModeCommand(), newRosterCommand(), newRulesCommand(),
		newTokensCommand(), newConfigCommand(), newConnectCommand())
	addSection(root, "Look after a desk:", newWhyCommand(), newUndoCommand(), newModelsCommand(), newBackupCommand(), newRestoreCommand(),
		newForgetCommand())
	completeFlags(root)
	return root
}

func main() { os.Exit(run()) }

func run() int {
	headroom.Keep()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once

	root, started := newRootCommand(), false
	root.SetIn(interruptible{ctx, os.Stdin})
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if started = cmd.ValidateRequiredFlags() == nil; !started {
			return missing(cmd)
		}
		return nil
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "firsthop: interrupted")
		return exitFailed
	case !started || errors.Is(err, errUsage) || errors.Is(err, firsthop.ErrOption):
		fmt.Fprintf(os.Stderr, "firsthop: %s\nSee '%s --help'.\n", output.Lines(err.Error()), cmd.CommandPath())
		return exitWrongCall
	default:
		fmt.Fprintf(os.Stderr, "firsthop: %s\n", output.Lines(err.Error()))
		return exitFailed
	}
}
