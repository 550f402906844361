package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/ticket"
)

// inputFlags belong to every command that reads ticket files.
type inputFlags struct{ options export.Options }

func (f *inputFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	o.Columns, o.Statuses = map[string]string{}, map[string]ticket.Status{}
	flags.StringVar(&o.Expert, "expert", "", "route to a `person|group` (default: people, unless the file mostly names groups)")
	flags.Func("column", "read a field from a column, as `FIELD=HEADER`, or from none, as FIELD=; may be repeated", func(setting string) error {
		field, header, found := strings.Cut(setting, "=")
		if o.Columns[strings.ToLower(strings.TrimSpace(field))] = header; !found {
			return errors.New("write it as FIELD=HEADER, such as title=Subject")
		}
		return nil
	})
	flags.Func("status", "say what a status means, as `VALUE=open|closed|cancelled`; may be repeated", func(setting string) error {
		value, meaning, found := strings.CutLast(setting, "=")
		if !found {
			return errors.New("write it as VALUE=MEANING, such as Shipped=closed")
		}
		o.Statuses[value] = ticket.Status(meaning)
		return nil
	})
	flags.StringVar(&o.DateOrder, "date-order", "", "how to read 03/04/26, where the file does not tell: `dmy|mdy|ymd`")
	flags.StringVar(&o.Encoding, "encoding", "", "the file's encoding, by a `name` such as windows-1252 (default: detected)")
	flags.StringVar(&o.Sheet, "sheet", "", "the `name` of the one sheet to read (default: those with tickets)")
}

func (f *inputFlags) history(cmd *cobra.Command, paths []string) (*export.History, error) {
	f.options.Stdin = cmd.InOrStdin()
	return export.Read(cmd.Context(), paths, f.options)
}

// stream hands over the files' tickets in batches, without holding them all.
func (f *inputFlags) stream(cmd *cobra.Command, paths []string, use func([]ticket.Ticket) error) (*export.Account, error) {
	f.options.Stdin = cmd.InOrStdin()
	return export.Stream(cmd.Context(), f.options.Sources(paths), f.options, use)
}

// read returns the files' tickets, in file order. It speaks only of rows that did not become tickets.
func (f *inputFlags) read(cmd *cobra.Command, paths []string) ([]ticket.Ticket, error) {
	history, err := f.history(cmd, paths)
	if err != nil {
		return nil, err
	}
	cmd.PrintErr(output.Losses(history.Account))
	return history.Tickets, nil
}

// readHistory is read for a command that learns: it also says what was understood.
func (f *inputFlags) readHistory(cmd *cobra.Command, paths []string) ([]ticket.Ticket, error) {
	history, err := f.history(cmd, paths)
	if err != nil {
		return nil, err
	}
	cmd.PrintErr(output.ShortAccount(history.Account))
	return history.Tickets, nil
}

// needFiles is the argument check of a command that reads tickets.
func needFiles(_ *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errors.New("name a file of tickets, or - for standard input")
	}
	return nil
}
