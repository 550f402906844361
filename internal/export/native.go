package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json"

	"github.com/firsthop/firsthop/ticket"
)

const (
	blockSize = 256 << 10
	maxLine   = 16 << 20
)

// block is a run of whole lines.
type block struct {
	line int
	text []byte
}

func blocks(source io.Reader) iter.Seq2[block, error] {
	return func(yield func(block, error) bool) {
		var rest []byte
		for line := 1; ; {
			text := bytes.NewBuffer(append(make([]byte, 0, 2*len(rest)+blockSize+bytes.MinRead), rest...))
			_, err := io.CopyN(text, source, int64(len(rest)+blockSize))
			if errors.Is(err, io.EOF) {
				yield(block{line, text.Bytes()}, nil)
				return
			}
			end := bytes.LastIndexByte(text.Bytes(), '\n') + 1
			whole := text.Next(end)
			if !yield(block{line, whole}, nil) {
				return
			}
			line, rest = line+bytes.Count(whole, []byte{'\n'}), text.Bytes()
			if err != nil {
				yield(block{}, fmt.Errorf("line %d: the file is cut short or damaged: %w", line, err))
				return
			}
			if len(rest) > maxLine {
				yield(block{}, fmt.Errorf("line %d is longer than %d MB", line, maxLine>>20))
				return
			}
		}
	}
}

func readLines(ctx context.Context, source io.Reader, use func([]ticket.Ticket) error) error {
	return inOrder(ctx, blocks(source), func(b block) ([]ticket.Ticket, error) {
		tickets := make([]ticket.Ticket, 0, bytes.Count(b.text, []byte{'\n'})+1)
		line := b.line - 1
		for text := range bytes.Lines(b.text) {
			if line++; len(bytes.TrimSpace(text)) == 0 {
				continue
			}
			tickets = append(tickets, ticket.Ticket{})
			t := &tickets[len(tickets)-1]
			if err := json.Unmarshal(text, t); err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
			if s := t.Status; s != "" && s != ticket.Open && s != ticket.Closed && s != ticket.Cancelled {
				return nil, fmt.Errorf("line %d: status must be open, closed or cancelled, not %q", line, s)
			}
		}
		return tickets, nil
	}, use)
}
