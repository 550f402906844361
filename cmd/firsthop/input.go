package main

import (
	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/ticket"
)

// inputFlags belong to every command that reads ticket files.
type inputFlags struct{ options export.Options }

func (f *inputFlags) register(_ *cobra.Command) {}

// read returns the files' tickets, in file order.
func (f *inputFlags) read(cmd *cobra.Command, paths []string) ([]ticket.Ticket, error) {
	f.options.Stdin = cmd.InOrStdin()
	history, err := export.Read(cmd.Context(), paths, f.options)
	if err != nil {
		return nil, err
	}
	return history.Tickets, nil
}

// readHistory is read for a command that learns: it also says what was understood.
func (f *inputFlags) readHistory(cmd *cobra.Command, paths []string) ([]ticket.Ticket, error) {
	return f.read(cmd, paths)
}
