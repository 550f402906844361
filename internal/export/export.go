// Package export reads the files that users bring, and gives tickets.
package export

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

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
		source := options.Stdin
		if path != "-" {
			file, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			source = strings.NewReader(string(file))
		}
		if strings.HasSuffix(path, ".gz") {
			unpacked, err := gzip.NewReader(source)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			source = unpacked
		}
		for decoder := json.NewDecoder(bufio.NewReader(source)); ctx.Err() == nil; {
			var t ticket.Ticket
			if err := decoder.Decode(&t); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			history.Tickets = append(history.Tickets, t)
		}
	}
	return history, ctx.Err()
}
