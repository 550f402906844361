package output

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// Table writes aligned columns for a terminal. The numbered columns (from 0) are aligned right.
func Table(w io.Writer, rows [][]string, right ...int) error {
	style := table.StyleDefault
	style.Options = table.OptionsNoBordersAndSeparators
	style.Box.PaddingLeft, style.Box.PaddingRight = "", "  "
	t := table.NewWriter()
	t.SetStyle(style)
	t.SuppressTrailingSpaces()
	var columns []table.ColumnConfig
	for _, column := range right {
		columns = append(columns, table.ColumnConfig{Number: column + 1, Align: text.AlignRight})
	}
	t.SetColumnConfigs(columns)
	for _, row := range rows {
		cells := make(table.Row, len(row))
		for i, cell := range row {
			cells[i] = Line(cell)
		}
		t.AppendRow(cells)
	}
	_, err := fmt.Fprintln(w, t.Render())
	return err
}

// byteOrderMark is how Excel tells that a CSV file is UTF-8.
const byteOrderMark = "\ufeff"

// CSV writes a whole file for a spreadsheet.
func CSV(w io.Writer, rows [][]string) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	for _, row := range rows {
		for i := range row {
			row[i] = cell(row[i])
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// cell puts an apostrophe wherever a spreadsheet could see a formula start: at the front,
// and after a semicolon, which separates cells in much of the world.
func cell(content string) string {
	guard := func(part string) string {
		if start := strings.TrimLeft(part, ` "`); start != "" && strings.ContainsAny(start[:1], "=+-@") {
			return "'" + part
		}
		return part
	}
	if content = Line(content); !strings.Contains(content, ";") {
		return guard(content)
	}
	parts := strings.Split(content, ";")
	for i := range parts {
		parts[i] = guard(parts[i])
	}
	return strings.Join(parts, ";")
}
