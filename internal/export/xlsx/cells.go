package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
)

const (
	// MaxColumns is a sheet's width.
	MaxColumns = 16_384
	// maxCells bounds what one call of Rows allocates for cells far to the right.
	maxCells = 4 << 20
)

// Row is one row of a sheet. Its number is 0 if the sheet does not state it.
type Row struct {
	Number int
	Cells  []string
}

// Whole says how much of a sheet's or a string table's XML is whole rows or strings.
func Whole(xml []byte) int {
	for end := len(xml); ; {
		start := bytes.LastIndex(xml[:end], []byte("</"))
		if start < 0 {
			return 0
		}
		name, _, closed := bytes.Cut(xml[start+2:end], []byte{'>'})
		if bare := string(name[bytes.IndexByte(name, ':')+1:]); closed && (bare == "row" || bare == "si") {
			return start + len("</>") + len(name)
		}
		end = start
	}
}

// richText gathers the runs of a string, without their phonetic guides.
type richText struct {
	raw      []byte
	phonetic bool
}

func (r *richText) add(t *tag) {
	switch string(t.name) {
	case "rPh":
		r.phonetic = !t.closes
	case "t", "v":
		if !t.closes && !r.phonetic {
			r.raw = append(r.raw, t.text...)
		}
	}
}

func (r *richText) take() string {
	text := unescape(r.raw)
	r.raw = r.raw[:0]
	return text
}

// Strings reads a piece of the table of shared strings.
func Strings(xml []byte) (shared []string) {
	var text richText
	for t := range tags(xml) {
		if text.add(t); t.closes && string(t.name) == "si" {
			shared = append(shared, text.take())
		}
	}
	return shared
}

// Rows reads a piece of a sheet. Cells are as they are stored, so a date is a count of days, whatever its format.
func Rows(xml []byte, shared []string) (rows []Row, err error) {
	var row Row
	var text richText
	var kind []byte
	column, cells := -1, 0
	for t := range tags(xml) {
		text.add(t)
		isRow, isCell := string(t.name) == "row", string(t.name) == "c"
		switch {
		case isRow && t.opens:
			row, column = Row{Cells: make([]string, 0, min(len(row.Cells), 64))}, -1
			row.Number, _ = strconv.Atoi(string(t.attribute('r')))
		case isCell && t.opens:
			kind, column, text.raw = t.attribute('t'), columnOf(t.attribute('r'), column+1), text.raw[:0]
		}
		switch {
		case isRow && t.closes:
			rows, cells = append(rows, row), cells+len(row.Cells)
		case isCell && t.closes && len(text.raw) > 0:
			if err := row.set(column, string(kind), &text, shared); err != nil {
				return nil, fmt.Errorf("row %d: %w", row.Number, err)
			}
		}
		if cells > maxCells {
			return nil, fmt.Errorf("row %d: the rows are too wide for the few cells that they hold", row.Number)
		}
	}
	return rows, nil
}

// columnOf reads the letters of a reference such as "AB12".
func columnOf(reference []byte, otherwise int) int {
	column := 0
	for _, c := range reference {
		if c >= 'A' && c <= 'Z' {
			column = min(26*column+int(c-'A'+1), MaxColumns+1)
		}
	}
	if column == 0 {
		return otherwise
	}
	return column - 1
}

func (r *Row) set(column int, kind string, text *richText, shared []string) error {
	if column < 0 || column >= MaxColumns {
		return errors.New("a cell lies outside the sheet")
	}
	var value string
	if kind != "s" {
		value = text.take()
	} else {
		index, err := strconv.Atoi(string(text.raw))
		if err != nil || index < 0 || index >= len(shared) {
			return errors.New("a cell points to a text that the workbook lacks")
		}
		value, text.raw = shared[index], text.raw[:0]
	}
	for len(r.Cells) <= column {
		r.Cells = append(r.Cells, "")
	}
	r.Cells[column] = value
	return nil
}
