package output

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// Sheet writes CSV with one row for each ticket and expert. marked adds the column "safe",
// which only a first choice can be, and explained the column "reasons".
func Sheet(marked, explained bool) Format {
	header := []string{"id", "title", "place", "expert", "probability"}
	if marked {
		header = append(header, "safe")
	}
	if explained {
		header = append(header, "reasons")
	}
	rows := func(out *bytes.Buffer, answer Answer) error {
		sheet, row := csv.NewWriter(out), make([]string, 0, len(header))
		id, title := cell(answer.Ticket.ID), cell(Excerpt(cmp.Or(answer.Ticket.Title, answer.Ticket.Description), 200))
		for i, candidate := range answer.Ranking.Experts {
			probability := strconv.FormatFloat(candidate.Probability, 'f', 4, 64)
			row = append(row[:0], id, title, strconv.Itoa(i+1), cell(candidate.Expert), probability)
			if marked {
				row = append(row, strconv.FormatBool(i == 0 && *answer.Safe))
			}
			if explained {
				row = append(row, cell(strings.Join(reasonLines(candidate.Reasons), " | ")))
			}
			if err := sheet.Write(row); err != nil {
				return err
			}
		}
		sheet.Flush()
		return sheet.Error()
	}
	return Format{Header: func(w io.Writer) error { return CSV(w, [][]string{header}) }, Answer: rows}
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
