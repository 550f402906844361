package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/store"
)

func newModelsCommand() *cobra.Command {
	var flags deskFlags
	var ranker string
	train := flags.command("train", "Train a model, which takes over if it is no worse", 0, func(cmd *cobra.Command, d *desk.Desk, _ []string) error {
		if ranker == "" {
			return trainDesk(cmd, d, nil)
		}
		return trainDesk(cmd, d, &store.Recipe{Ranker: ranker})
	})
	train.Flags().StringVar(&ranker, "ranker", "", "try this method instead of the desk's own")
	cmd := group("models", "List, train, promote or roll back a desk's models", train,
		flags.command("list", "List the stored versions", 0, runModelsList),
		flags.command("promote ID", "Make a version the active one", 1, func(cmd *cobra.Command, d *desk.Desk, args []string) error {
			id, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return fmt.Errorf("%w: %q is not a model's number", errUsage, args[0])
			}
			return d.Promote(cmd.Context(), operator, id)
		}),
		flags.command("rollback", "Return to the model that the active one replaced", 0, func(cmd *cobra.Command, d *desk.Desk, _ []string) error {
			return d.Rollback(cmd.Context(), operator)
		}))
	flags.register(cmd)
	return cmd
}

func runModelsList(cmd *cobra.Command, d *desk.Desk, _ []string) error {
	all, err := d.Models(cmd.Context(), operator)
	if err != nil {
		return err
	}
	rows := [][]string{{"model", "", "ranker", "trained", "tickets", "verdict"}}
	for _, m := range all.Models {
		state := map[int64]string{all.Active: "active"}[m.ID]
		rows = append(rows, []string{fmt.Sprint(m.ID), state, m.Ranker, m.Trained.Format(time.DateTime), output.Number(m.Resolved), m.Verdict})
	}
	return output.Table(cmd.OutOrStdout(), rows, 4)
}
