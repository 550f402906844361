package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/progress"
	"github.com/firsthop/firsthop/internal/store"
)

func newModelsCommand() *cobra.Command {
	var flags deskFlags
	var ranker string
	train := flags.command("train", "Train a model, which takes over if it is no worse", func(cmd *cobra.Command, d *desk.Desk, _ []string) error {
		if ranker == "" {
			return trainDesk(cmd, d, nil)
		}
		return trainDesk(cmd, d, &store.Recipe{Ranker: ranker})
	})
	train.Flags().StringVar(&ranker, "ranker", "", "try this method instead of the desk's own")
	cmd := group("models", "List, train, promote or roll back a desk's models", train,
		flags.command("list", "List the stored versions", runModelsList),
		flags.command("promote ID", "Make a version the active one", func(cmd *cobra.Command, d *desk.Desk, args []string) error {
			id, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return fmt.Errorf("%w: %q is not a model's number", errUsage, args[0])
			}
			return d.Promote(cmd.Context(), operator, id)
		}),
		flags.command("rollback", "Return to the model that the active one replaced", func(cmd *cobra.Command, d *desk.Desk, _ []string) error {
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

// trainDesk trains a desk's next model, and says what became of it.
func trainDesk(cmd *cobra.Command, d *desk.Desk, recipe *store.Recipe) error {
	meter := progress.New(cmd.ErrOrStderr())
	err := d.Train(cmd.Context(), operator, recipe, meter.Report)
	if meter.Clear(); err != nil {
		return err
	}
	all, err := d.Models(cmd.Context(), operator)
	if err != nil {
		return err
	} else if len(all.Models) == 0 {
		cmd.PrintErrln("No ticket is resolved, so there is no model.")
		return nil
	}
	newest, fate := all.Models[0], "is held back"
	if newest.ID == all.Active {
		fate = "is active"
	}
	cmd.PrintErrf("Model %d (%s, on %s) %s: %s.\n", newest.ID, newest.Ranker, output.Count(newest.Resolved, "resolved ticket"), fate, newest.Verdict)
	return nil
}
