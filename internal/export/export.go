// Package export reads the files that users bring, and gives tickets.
//
// A file is unpacked and decoded, and split into rows. A first pass surveys the rows, and a second
// maps them with the layout that package tracker settles. Rows of one ticket are then merged.
package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/dates"
	"github.com/firsthop/firsthop/ticket"
)

// ErrOption marks a mistake in [Options].
var ErrOption = learn.ErrOption

// Options settle what a file leaves open. The zero value guesses.
type Options struct {
	// Expert is "person" or "group": who is routed to.
	Expert string
	// Columns maps a field, such as "title" or "fields.site", to its header, or to "" for none.
	Columns map[string]string
	// Statuses says what the values of a status column mean.
	Statuses map[string]ticket.Status
	// DateOrder is "dmy", "mdy" or "ymd".
	DateOrder string
	// Encoding is a name such as "windows-1252".
	Encoding string
	// Sheet is the one sheet of a workbook to read.
	Sheet string
	// Stdin is read for the path "-".
	Stdin io.Reader
}

func (o Options) hints() tracker.Hints {
	return tracker.Hints{Columns: o.Columns, Statuses: o.Statuses, Dates: dates.Style{Order: dates.Order(o.DateOrder)}}
}

func (o Options) check() error {
	if kind := tracker.Kind(o.Expert); kind != "" && kind != tracker.Person && kind != tracker.Group {
		return fmt.Errorf("%w: --expert must be person or group, not %q", ErrOption, kind)
	}
	if err := errors.Join(o.hints().Check(), checkEncoding(o.Encoding)); err != nil {
		return fmt.Errorf("%w: %w", ErrOption, err)
	}
	return nil
}

// Source is one file.
type Source struct {
	// Name is how messages call the file. Without a Reader, it is also the path to open.
	Name   string
	Reader io.Reader
}

// Sources gives the sources for a command's arguments, where "-" stands for Stdin.
func (o Options) Sources(paths []string) []Source {
	sources := make([]Source, len(paths))
	for i, path := range paths {
		if sources[i].Name = path; path == "-" {
			sources[i] = Source{"standard input", o.Stdin}
		}
	}
	return sources
}

// History is what a set of files held.
type History struct {
	// Tickets are in file order. One that is merged from several rows stands where the last of them did.
	Tickets []ticket.Ticket
	Account *Account
}

// Read reads the named files.
func Read(ctx context.Context, paths []string, options Options) (*History, error) {
	return ReadFrom(ctx, options.Sources(paths), options)
}

// ReadFrom is [Read] for files that need not be on disk.
func ReadFrom(ctx context.Context, sources []Source, options Options) (*History, error) {
	var batches [][]ticket.Ticket
	account, err := Stream(ctx, sources, options, func(batch []ticket.Ticket) error {
		batches = append(batches, batch)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &History{slices.Concat(batches...), account}, nil
}

// Stream hands the tickets to use in batches, which are then its own.
// It holds in memory only those tickets whose other rows are still to come.
func Stream(ctx context.Context, sources []Source, options Options, use func([]ticket.Ticket) error) (*Account, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	r := newReader(options, use)
	defer r.close()
	if err := r.read(ctx, sources); err != nil {
		return nil, err
	}
	return r.account, nil
}
