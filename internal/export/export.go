// Package export reads the files that users bring, and gives tickets.
package export

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"

	"github.com/firsthop/firsthop/ticket"
)

// Options settle what a file leaves open. The zero value guesses.
type Options struct {
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// History is what a set of files held.
type History struct {
	// Tickets are in file order.
	Tickets []ticket.Ticket
}

// Read reads the named files.
func Read(ctx context.Context, paths []string, options Options) (*History, error) {
	history := &History{}
	for _, path := range paths {
		source, name := options.Stdin, "standard input"
		if path != "-" {
			file, err := os.Open(path)
			if err != nil {
				return nil, err
			}
			defer file.Close()
			source, name = file, path
		}
		if err := history.read(ctx, bufio.NewReader(source)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return history, nil
}

func (h *History) read(ctx context.Context, source *bufio.Reader) error {
	var text io.Reader = source
	if magic, _ := source.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(source)
		if err != nil {
			return fmt.Errorf("the gzip data is cut short or damaged: %w", err)
		}
		text = unpacked
	}
	return readLines(ctx, text, func(batch []ticket.Ticket) error {
		h.Tickets = append(h.Tickets, batch...)
		return nil
	})
}
