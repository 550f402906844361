package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/alert"
	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/tracker"
)

func newConnectCommand() *cobra.Command {
	var file string
	var send, again bool
	check := &cobra.Command{
		Use:     "check [NAME]...",
		Short:   "Test each connection's credentials and rights, and say what is missing",
		Example: "  firsthop connect check --config firsthop.yaml",
		RunE:    func(cmd *cobra.Command, names []string) error { return runConnectCheck(cmd, file, names, send) },
	}
	check.Flags().StringVar(&file, "config", "", "the configuration `file`")
	check.Flags().BoolVar(&send, "send", false, "also send a test message to each chat and webhook")

	flags := deskFlags{creates: true}
	history := &cobra.Command{
		Use:   "import [NAME]...",
		Short: "Store the history of the connected trackers, and train on it",
		Long: `Store the history of the connected trackers, and train on it. It only reads from them.
If it is interrupted, run it again: it goes on where it stopped. "firsthop serve" does the same by itself.`,
		Example: "  firsthop connect import --config firsthop.yaml",
		RunE: func(cmd *cobra.Command, names []string) error {
			return withHub(cmd, &flags, func(hub *connect.Hub) error { return runConnectImport(cmd, hub, names, again) })
		},
	}
	flags.register(history)
	history.Flags().BoolVar(&again, "again", false, "read a finished history once more, from its start")

	zabbix := &cobra.Command{
		Use:     "zabbix",
		Short:   "Print the media type to import into Zabbix",
		Example: "  firsthop connect zabbix > firsthop-zabbix.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), alert.ZabbixMediaType)
			return err
		},
	}
	return group("connect", "Work with the connections to trackers, monitors and chats", check, history, zabbix)
}

// withHub opens the desk and its connections for the length of a call. What it changes calls for no outside action.
func withHub(cmd *cobra.Command, flags *deskFlags, use func(*connect.Hub) error) error {
	c, err := flags.load()
	if err != nil {
		return err
	}
	if len(c.Connections) == 0 {
		return fmt.Errorf("%w: name a configuration file that has connections with --config", errUsage)
	}
	hub, err := connect.New(c.Connections, newLog(cmd.ErrOrStderr(), c.Log))
	if err != nil {
		return err
	}
	return flags.with(cmd, func(_ context.Context, d *desk.Desk) error {
		hub.Desk = d
		return use(hub)
	})
}

func runConnectCheck(cmd *cobra.Command, file string, names []string, send bool) error {
	c, err := config.Load(file)
	if err != nil {
		return err
	}
	hub, err := connect.New(c.Connections, nil)
	if err != nil {
		return err
	}
	hub.Console = cmp.Or(c.Console.URL, "http://"+c.Listen)
	failed := 0
	err = hub.Check(cmd.Context(), names, send, func(name, kind string, findings []tracker.Finding) {
		fmt.Fprintf(cmd.OutOrStdout(), "%s (%s)\n", name, kind)
		for _, finding := range findings {
			mark, text := "ok", finding.Test+"."
			if finding.Err != nil {
				mark, text = "FAILED", fmt.Sprintf("%s: %s.", finding.Test, strings.TrimSuffix(finding.Err.Error(), "."))
				failed++
			} else if finding.Mend != "" {
				mark = "unsure"
			}
			fmt.Fprintf(cmd.OutOrStdout(), "  %-6s  %s\n", mark, output.Line(strings.TrimSpace(text+" "+finding.Mend)))
		}
	})
	if err == nil && failed > 0 {
		err = errors.New(output.Count(failed, "check") + " failed")
	}
	return err
}

func runConnectImport(cmd *cobra.Command, hub *connect.Hub, names []string, again bool) error {
	told := time.Now()
	err := hub.Import(cmd.Context(), names, again, func(p connect.Progress) {
		switch stored := output.Count(p.Tickets, "ticket"); {
		case p.Done:
			cmd.PrintErrf("%s: the history is stored, with %s new or changed.\n", p.Connection, stored)
		case p.Wait > 0:
			cmd.PrintErrf("%s: %s so far; waiting %v for the tracker's rate limit.\n", p.Connection, stored, p.Wait.Round(time.Second))
		case time.Since(told) > 5*time.Second:
			cmd.PrintErrf("%s: %s so far.\n", p.Connection, stored)
			told = time.Now()
		}
	})
	if err != nil {
		return err
	}
	return trainDesk(cmd, hub.Desk, nil)
}
