package export

import (
	"bytes"
	"errors"
)

// CSV is split here and not by encoding/csv, which takes three times as long, and which either
// refuses a quote inside a plain cell or lets an open quote swallow the rows after it.

var errOpenQuote = errors.New(`a cell starts with a quote that is not closed, or holds one that is not doubled ("")`)

// wholeRecords cuts at a line end outside quotes, so that the blocks can be parsed side by side.
// A quote inside a plain cell is text, as in 5" disk. A broken quoted cell is refused, as it would swallow rows.
func wholeRecords(separator byte) cutter {
	return func(text []byte, last bool) (int, error) { return cutRecords(text, separator, last) }
}

func cutRecords(text []byte, separator byte, last bool) (size int, err error) {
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
		end, _ := closingQuote(text, at+1)
		if end+1 >= len(text) && !last {
			return size, nil
		}
		if end == len(text) || end+1 < len(text) && text[end+1] != separator && text[end+1] != '\n' {
			return at, errOpenQuote
		}
		at = end + 1
	}
	if last {
		return len(text), nil
	}
	return size, nil
}

// closingQuote is the place of the first quote that is not doubled, or the text's length.
func closingQuote(text []byte, at int) (end int, doubled bool) {
	for {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return len(text), doubled
		}
		if at += next + 1; at == len(text) || text[at] != '"' {
			return at - 1, doubled
		}
		at, doubled = at+1, true
	}
}

// splitRecords gives a block's first rows, up to a limit. Each row's cells share one string.
func splitRecords(b block, separator byte, limit int) (rows []row) {
	var ends []int
	var joined []byte
	if b.line == 1 {
		b.text = bytes.TrimPrefix(b.text, []byte(byteOrderMark))
	}
	for text := b.text; len(text) > 0 && len(rows) < limit; {
		var size int
		joined, ends, size = splitRecord(text, separator, joined[:0], ends[:0])
		if size > 1 || text[0] != '\n' {
			whole, cells, start := string(joined), make([]string, len(ends)), 0
			for i, end := range ends {
				cells[i], start = whole[start:end], end
			}
			rows = append(rows, row{place: b.line, cells: cells})
		}
		b.line, text = b.line+bytes.Count(text[:size], []byte{'\n'}), text[size:]
	}
	return rows
}

// splitRecord appends the first record's cells to joined, and where each of them ends to ends.
func splitRecord(text []byte, separator byte, joined []byte, ends []int) (_ []byte, _ []int, size int) {
	for at := 0; ; at++ {
		if at < len(text) && text[at] == '"' {
			end, doubled := closingQuote(text, at+1)
			cell := text[at+1 : end]
			for doubled {
				quote := bytes.IndexByte(cell, '"') + 1
				if doubled = quote > 0; doubled {
					joined, cell = append(joined, cell[:quote]...), cell[quote+1:]
				}
			}
			joined, at = append(joined, cell...), min(end+1, len(text))
		}
		start := at
		for at < len(text) && text[at] != separator && text[at] != '\n' {
			at++
		}
		joined = append(joined, text[start:at]...)
		if ends = append(ends, len(joined)); at == len(text) || text[at] == '\n' || len(ends) > maxColumns {
			return joined, ends, min(at+1, len(text))
		}
	}
}
