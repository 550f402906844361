package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
)

func newTokensCommand() *cobra.Command {
	var flags deskFlags
	var role string
	var teams []string
	create := flags.command("create NAME", "Print a new token, which cannot be shown again", func(cmd *cobra.Command, d *desk.Desk, args []string) error {
		secret, err := d.CreateToken(cmd.Context(), operator, desk.Caller{Name: args[0], Role: desk.Role(role), Teams: teams})
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), secret)
		}
		return err
	})
	create.Long = create.Short + `.

  viewer      reads tickets, figures and metrics
  intake      files tickets and alerts, and reads none
  dispatcher  also assigns and resolves, and edits the roster and the rules
  admin       does anything`
	create.Example = "  firsthop tokens create alertmanager --role intake\n  firsthop tokens create ana --role admin"
	choiceFlag(create, &role, "role", "what the token may do", "viewer", "intake", "dispatcher", "admin")
	create.Flags().StringArrayVar(&teams, "team", nil, "clear it for a confidential `team`; may be repeated")
	cmd := group("tokens", "List, create or revoke a desk's tokens", create,
		flags.command("list", "List the tokens, without their secrets", runTokensList),
		flags.command("revoke NAME", "Revoke a token", func(cmd *cobra.Command, d *desk.Desk, args []string) error {
			return d.RevokeToken(cmd.Context(), operator, args[0])
		}))
	flags.register(cmd)
	return cmd
}

func runTokensList(cmd *cobra.Command, d *desk.Desk, _ []string) error {
	tokens, err := d.Tokens(operator)
	if err != nil {
		return err
	}
	rows := [][]string{{"name", "role", "created", "cleared for"}}
	for _, token := range tokens {
		rows = append(rows, []string{token.Name, string(token.Role), token.Created.Format(time.DateOnly), strings.Join(token.Teams, ", ")})
	}
	return output.Table(cmd.OutOrStdout(), rows)
}
