package export

import (
	"bytes"
	"context"
)

const separators = ",;\t|^"

// csvTable takes the separator under which a row looks most like a header.
func (r *reader) csvTable(ctx context.Context, c *content) *table {
	start := bytes.TrimPrefix(head(c.text(), 4*blockSize), []byte(byteOrderMark))
	var best header
	separator := separators[0]
	for _, candidate := range []byte(separators) {
		rows := splitRecords(block{line: 1, text: start}, candidate, headerRows)
		if found := findHeader(rows, r.options.hints()); found.beats(best) {
			best, separator = found, candidate
		}
	}
	if best.cells == nil {
		best = header{row: row{place: 1}}
	}
	t := r.newTable(File{Name: c.name, Format: "CSV", Separator: string(separator)}, "line", r.options.hints())
	t.useGrid(best, func(yield func([]row, error) bool) {
		inOrder(ctx, blocks(c.text(), wholeRecords(separator)), func(b block) ([]row, error) {
			if b.line == 1 {
				b.text = bytes.TrimPrefix(b.text, []byte(byteOrderMark))
			}
			defer b.release()
			return splitRecords(b, separator, len(b.text)), nil
		})(yield)
	})
	return t
}
