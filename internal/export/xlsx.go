package export

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/firsthop/firsthop/internal/tracker"
)

const (
	maxPackedWorkbook = 256 << 20
	sheetBatch        = 512
)

// workbook gives a table for each sheet that holds tickets or their history.
func (r *reader) workbook(ctx context.Context, c *content) ([]*table, error) {
	book, err := openWorkbook(c)
	if err != nil {
		return nil, err
	}
	r.closers = append(r.closers, func() { _ = book.Close() })
	sheets, hints := book.GetSheetList(), r.options.hints()
	if name := r.options.Sheet; name != "" {
		i := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, name) })
		if i < 0 {
			return nil, fmt.Errorf("%w: there is no sheet %q, only %q", ErrOption, name, sheets)
		}
		sheets = sheets[i : i+1]
	}
	if props, err := book.GetWorkbookProps(); err == nil && props.Date1904 != nil {
		hints.Dates.From1904 = *props.Date1904
	}
	headers, best := make([]header, len(sheets)), 0
	for i, sheet := range sheets {
		for rows, err := range sheetRows(ctx, book, sheet, headerRows) {
			if err != nil {
				return nil, err
			}
			headers[i] = findHeader(rows, hints)
			break
		}
		if headers[i].beats(headers[best]) {
			best = i
		}
	}
	var tables []*table
	for i, sheet := range sheets {
		if i != best && !holdsTickets(headers[i], headers[best]) {
			r.account.OtherSheets = append(r.account.OtherSheets, sheet)
			continue
		}
		t := r.newTable(File{Name: c.name, Sheet: sheet, Format: "xlsx"}, "row", hints)
		t.slow = true
		if err := t.useGrid(headers[i], sheetRows(ctx, book, sheet, sheetBatch)); err != nil {
			return nil, err
		}
		tables = append(tables, t)
	}
	if tables == nil {
		return nil, errors.New("the workbook has no sheet")
	}
	return tables, nil
}

// holdsTickets tells a second page or a history from notes and pivot tables.
func holdsTickets(h, best header) bool {
	return h.score > 1 && slices.Equal(h.cells, best.cells) || h.score >= 4 && slices.ContainsFunc(h.cells, tracker.NamesID)
}

func openWorkbook(c *content) (book *excelize.File, err error) {
	defer refusePanic(&err)
	data, err := io.ReadAll(io.LimitReader(c.bytes(), maxPackedWorkbook+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxPackedWorkbook {
		return nil, fmt.Errorf("the workbook is larger than the limit of %d MB: save it as CSV", maxPackedWorkbook>>20)
	}
	if err := checkWorkbook(data); err != nil {
		return nil, err
	}
	book, err = excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: 128 << 20})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return book, nil
}

// refusePanic turns the library's panic over a malformed workbook into an error.
func refusePanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%w: %v", errDamaged, cause)
	}
}

// checkWorkbook applies the limits before anything is unpacked into memory.
func checkWorkbook(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return strings.HasPrefix(f.Name, "xl") }) {
		return errors.New("this zip archive is no xlsx workbook: unpack it, or save it as xlsx or CSV")
	}
	var total int64
	for _, part := range archive.File {
		if total += int64(min(part.UncompressedSize64, maxWorkbook+1)); total > maxWorkbook {
			return fmt.Errorf("the workbook unpacks to more than the limit of %d GB: save it as CSV", maxWorkbook>>30)
		}
	}
	if isBomb(int64(len(data)), total) {
		return errBomb
	}
	for _, part := range archive.File {
		if err := checkPart(part); err != nil {
			return fmt.Errorf("%s: %w", part.Name, err)
		}
	}
	return nil
}

// checkPart holds each row and each shared string to the limit of a record. No other part may be longer than one.
func checkPart(part *zip.File) error {
	if part.UncompressedSize64 <= maxRecord {
		return nil
	}
	text, err := part.Open()
	if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	defer text.Close()
	for _, err := range blocks(text, func(text []byte, _ bool) (int, error) {
		return max(bytes.LastIndex(text, []byte("row>")), bytes.LastIndex(text, []byte("si>"))) + 1, nil
	}) {
		if err != nil {
			return errors.Unwrap(err)
		}
	}
	return nil
}

// sheetRows gives cells as they are stored, so a date is a count of days, whatever its format.
func sheetRows(ctx context.Context, book *excelize.File, sheet string, size int) iter.Seq2[[]row, error] {
	return func(yield func([]row, error) bool) {
		var rows *excelize.Rows
		place := 0
		next := func() (batch []row, err error) {
			defer refusePanic(&err)
			if rows == nil {
				if rows, err = book.Rows(sheet); err != nil {
					return nil, err
				}
			}
			for bytes := 0; len(batch) < size && bytes < maxRecord && rows.Next(); {
				place++
				cells, err := rows.Columns(excelize.Options{RawCellValue: true})
				if err != nil {
					return nil, err
				}
				batch = append(batch, row{place: place, cells: cells})
				length := batch[len(batch)-1].size()
				if bytes += length; length > maxRecord {
					return nil, errTooLong
				}
			}
			return batch, errors.Join(rows.Error(), ctx.Err())
		}
		for {
			batch, err := next()
			if err != nil {
				yield(nil, fmt.Errorf("row %d: %w", place, err))
			}
			if err != nil || len(batch) == 0 || !yield(batch, nil) {
				break
			}
		}
		if rows != nil {
			_ = rows.Close()
		}
	}
}
