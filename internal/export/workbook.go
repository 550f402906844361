package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/firsthop/firsthop/internal/export/xlsx"
	"github.com/firsthop/firsthop/internal/tracker"
)

// workbook gives a table for each sheet that holds tickets or their history.
func (r *reader) workbook(ctx context.Context, c *content) ([]*table, error) {
	book, shared, err := openWorkbook(ctx, c)
	if err != nil {
		return nil, err
	}
	sheets, hints := book.Sheets, r.options.hints()
	hints.Dates.From1904 = book.From1904
	if name := r.options.Sheet; name != "" {
		if sheets = slices.DeleteFunc(sheets, func(s xlsx.Sheet) bool { return !strings.EqualFold(s.Name, name) }); len(sheets) == 0 {
			return nil, fmt.Errorf("%w: there is no sheet %q", ErrOption, name)
		}
	}
	headers, best := make([]header, len(sheets)), 0
	for i, sheet := range sheets {
		var top []row
		for rows, err := range sheetRows(ctx, sheet, shared) {
			if err != nil {
				return nil, fmt.Errorf("sheet %q: %w", sheet.Name, err)
			}
			if top = append(top, rows...); len(top) >= headerRows {
				break
			}
		}
		if headers[i] = findHeader(top[:min(len(top), headerRows)], hints); headers[i].beats(headers[best]) {
			best = i
		}
	}
	var tables []*table
	for i, sheet := range sheets {
		switch {
		case i == best || holdsTickets(headers[i], headers[best]):
			t := r.newTable(File{Name: c.name, Sheet: sheet.Name, Format: "xlsx"}, "row", hints)
			t.useGrid(headers[i], sheetRows(ctx, sheet, shared))
			tables = append(tables, t)
		case headers[i].cells != nil:
			r.account.OtherSheets = append(r.account.OtherSheets, sheet.Name)
		}
	}
	return tables, nil
}

// holdsTickets tells a second page or a history from notes and pivot tables.
func holdsTickets(h, best header) bool {
	return h.score > 1 && slices.Equal(h.cells, best.cells) || h.score >= 4 && slices.ContainsFunc(h.cells, tracker.NamesID)
}

func openWorkbook(ctx context.Context, c *content) (book *xlsx.Book, shared []string, err error) {
	data, err := io.ReadAll(io.LimitReader(c.bytes(), maxWorkbook+1))
	if err != nil {
		return nil, nil, err
	}
	if len(data) > maxWorkbook {
		return nil, nil, errWorkbook
	}
	if book, err = xlsx.Open(data); errors.Is(err, xlsx.ErrNotWorkbook) {
		return nil, nil, xlsx.ErrNotWorkbook
	} else if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	texts := cmp.Or(book.Strings, &zip.File{}).UncompressedSize64
	unpacked := min(texts, maxSheets+1)
	for _, sheet := range book.Sheets {
		unpacked += min(sheet.Part.UncompressedSize64, maxSheets+1)
	}
	switch {
	case isBomb(int64(len(data)), int64(unpacked)):
		return nil, nil, errBomb
	case unpacked > maxSheets || texts > maxSharedText:
		return nil, nil, errWorkbook
	case book.Strings == nil:
		return book, nil, nil
	}
	for some, err := range parsePart(ctx, book.Strings, func(xml []byte) ([]string, error) { return xlsx.Strings(xml), nil }) {
		if shared = append(shared, some...); err != nil || len(shared) > maxRows {
			return nil, nil, cmp.Or(err, errWorkbook)
		}
	}
	return book, shared, nil
}

// parsePart unpacks a part, and parses its pieces on all cores.
func parsePart[T any](ctx context.Context, part *zip.File, parse func(xml []byte) (T, error)) iter.Seq2[T, error] {
	pieces := func(yield func(block, error) bool) {
		xml, err := part.Open()
		if err != nil {
			yield(block{}, fmt.Errorf("%w: %w", errDamaged, err))
			return
		}
		defer xml.Close()
		for b, err := range blocks(xml, wholeElements) {
			if errors.Is(err, errTooLong) {
				err = errTooLong
			} else if err != nil {
				err = fmt.Errorf("%w: %w", errDamaged, errors.Unwrap(err))
			}
			if !yield(b, err) {
				return
			}
		}
	}
	return inOrder(ctx, pieces, func(b block) (T, error) {
		defer b.release()
		return parse(b.text)
	})
}

func wholeElements(xml []byte, last bool) (int, error) {
	if last {
		return len(xml), nil
	}
	return xlsx.Whole(xml), nil
}

func sheetRows(ctx context.Context, sheet xlsx.Sheet, shared []string) iter.Seq2[[]row, error] {
	return func(yield func([]row, error) bool) {
		place, size := 0, int64(0)
		for found, err := range parsePart(ctx, sheet.Part, func(xml []byte) ([]xlsx.Row, error) { return xlsx.Rows(xml, shared) }) {
			rows := make([]row, len(found))
			for i, r := range found {
				place = max(place+1, r.Number)
				rows[i] = row{place: place, cells: r.Cells}
				// Many cells may point to one long string. Without that, a row takes less than twice its XML.
				if size += int64(rows[i].size()); size > 2*maxSheets {
					err = errWorkbook
				}
			}
			if !yield(rows, err) || err != nil {
				return
			}
		}
	}
}
