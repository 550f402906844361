package export

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
)

const separators = ",;\t|^"

// csvTable takes the separator under which a row looks most like a header.
func (r *reader) csvTable(ctx context.Context, c *content) (*table, error) {
	start := bytes.TrimPrefix(head(c.text(), 4*blockSize), []byte(byteOrderMark))
	var best header
	separator := separators[0]
	for _, candidate := range []byte(separators) {
		rows, _ := parseCSV(block{1, start}, candidate, headerRows) // the full read reports any fault
		if found := findHeader(rows, r.options.hints()); found.beats(best) {
			best, separator = found, candidate
		}
	}
	if best.cells == nil {
		best = header{row: row{place: 1}}
	}
	t := r.newTable(File{Name: c.name, Format: "CSV", Separator: string(separator)}, "line", r.options.hints())
	return t, t.useGrid(best, func(yield func([]row, error) bool) {
		inOrder(ctx, blocks(c.text(), wholeRecords(separator)), func(b block) ([]row, error) {
			if b.line == 1 {
				b.text = bytes.TrimPrefix(b.text, []byte(byteOrderMark))
			}
			return parseCSV(b, separator, len(b.text))
		})(yield)
	})
}

func parseCSV(b block, separator byte, limit int) ([]row, error) {
	records := csv.NewReader(bytes.NewReader(b.text))
	records.Comma, records.FieldsPerRecord, records.LazyQuotes = rune(separator), -1, true
	var rows []row
	for len(rows) < limit {
		cells, err := records.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, fmt.Errorf("after line %d: %w", b.line, err)
		}
		line, _ := records.FieldPos(0)
		rows = append(rows, row{place: b.line + line - 1, cells: cells})
	}
	return rows, nil
}

var errOpenQuote = errors.New(`a cell starts with a quote that is not closed, or holds one that is not doubled ("")`)

// wholeRecords cuts at a line end outside quotes, so that the blocks can be parsed side by side.
// A quote inside a plain cell is text, as in 5" disk. A broken quoted cell is refused, as it would swallow rows.
func wholeRecords(separator byte) cutter {
	return func(text []byte, last bool) (size int, err error) {
		first := len(text) - len(bytes.TrimPrefix(text, []byte(byteOrderMark)))
		for at, cells := first, 0; at < len(text); {
			plain, _, quoted := bytes.Cut(text[at:], []byte{'"'})
			for line := range bytes.Lines(plain) {
				if cells += bytes.Count(line, []byte{separator}); cells > maxColumns {
					return size, errTooWide
				}
				if at += len(line); line[len(line)-1] == '\n' {
					size, cells = at, 0
				}
			}
			if !quoted {
				break
			}
			if at > first && text[at-1] != separator && text[at-1] != '\n' {
				at++
				continue
			}
			end := closingQuote(text, at+1)
			if end+1 >= len(text) && !last {
				return size, nil
			}
			if end == len(text) || end+1 < len(text) && !slices.Contains([]byte{separator, '\n'}, text[end+1]) {
				return at, errOpenQuote
			}
			at = end + 1
		}
		if last {
			return len(text), nil
		}
		return size, nil
	}
}

// closingQuote is the place of the first quote that is not doubled, or the text's length.
func closingQuote(text []byte, at int) int {
	for {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return len(text)
		}
		if at += next + 1; at == len(text) || text[at] != '"' {
			return at - 1
		}
		at++
	}
}
