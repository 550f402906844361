package export

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/ticket"
)

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must.Get(w.Write([]byte(text)))
	must.Get(0, w.Close())
	return out.String()
}

func asCSV(rows [][]string, separator rune) string {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	w.Comma = separator
	must.Get(0, w.WriteAll(rows))
	return out.String()
}

// asWorkbook puts the rows at B3 of the second sheet, with real dates.
func asWorkbook(rows [][]string, from1904 bool) string {
	book := excelize.NewFile()
	must.Get(0, book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	must.Get(0, book.SetSheetRow("Sheet1", "A1", &[]string{"Field", "Description"}))
	must.Get(book.NewSheet("Page 1"))
	for i, row := range rows {
		cells := make([]any, len(row))
		for j, cell := range row {
			if cells[j] = cell; len(cell) == len(time.DateTime) && cell[4] == '-' {
				cells[j] = must.Get(time.Parse(time.DateTime, cell))
			}
		}
		must.Get(0, book.SetSheetRow("Page 1", fmt.Sprintf("B%d", i+3), &cells))
	}
	return must.Get(book.WriteToBuffer()).String()
}

// desk is longer than a block, and its first accent comes late.
func desk(tickets int) [][]string {
	rows := [][]string{{"Number", "Opened", "Short description", "Description", "State", "Assigned to"}}
	for i := range tickets {
		opened := time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC).Add(time.Duration(i) * time.Hour).Format(time.DateTime)
		text := strings.Repeat("It says \"no route\"; <again>, & again_x000D_\n\n", 10) + "Thanks"
		rows = append(rows, []string{fmt.Sprint("INC", i), opened, "VPN drops", text, "Closed", "Ana"})
	}
	rows[tickets][2], rows[tickets][5] = "The printer in the café is out of toner", "José Muñoz"
	return rows
}

func TestTheSameDataSavedAnotherWay(t *testing.T) {
	rows := desk(700)
	clean := asCSV(rows, ',')
	want := readFiles(t, Options{}, clean).Tickets
	if len(want) != 700 || want[699].Resolver != "José Muñoz" || want[0].Description != rows[1][3] {
		t.Fatalf("the clean file gave %d tickets, the first %+v", len(want), want[0])
	}
	respell := func(layout string) string {
		changed := [][]string{rows[0]}
		for _, row := range rows[1:] {
			changed = append(changed, slices.Concat(row[:1], []string{must.Get(time.Parse(time.DateTime, row[1])).Format(layout)}, row[2:]))
		}
		return asCSV(changed, ',')
	}
	var objects []map[string]string
	escaped := desk(700)
	for i, row := range rows[1:] {
		objects = append(objects, map[string]string{})
		for j, cell := range row {
			objects[i][rows[0][j]], escaped[i+1][j] = cell, strings.ReplaceAll(cell, "_x000D_", "_x005F_x000D_")
		}
	}
	header, body, _ := strings.Cut(clean, "\n")
	for name, file := range map[string]string{
		"semicolons":        "sep=;\n" + asCSV(rows, ';'),
		"tabs in UTF-16":    must.Get(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(asCSV(rows, '\t'))),
		"Windows-1252":      must.Get(charmap.Windows1252.NewEncoder().String(clean)),
		"a byte-order mark": "\ufeff\"Number\"" + strings.TrimPrefix(clean, "Number"),
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"capitals":          strings.ToUpper(header) + "\n" + body,
		"a title, a total":  "Incidents\nExported by,Kim\n\n" + clean + ",,,,,\nTotal,,,,,700",
		"day first":         respell("02/01/2006 15:04"),
		"month first":       respell("1/2/06 3:04 PM"),
		"gzip":              gzipped(clean),
		"xlsx":              asWorkbook(escaped, false),
		"xlsx from 1904":    asWorkbook(escaped, true),
		"JSON":              string(must.Get(json.MarshalIndent(map[string]any{"export": objects}, "", " "))),
		"our own":           asLines(t, want),
	} {
		if history, err := tryFiles(t, Options{}, file); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := history.Tickets; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %d tickets, the last %+v", name, len(got), got[max(0, len(got)-1):])
		}
	}
}

func TestChineseInGBK(t *testing.T) {
	file := must.Get(simplifiedchinese.GBK.NewEncoder().String("问题描述,处理人,状态\n无法连接到服务器，请尽快处理,张三,已关闭\n"))
	if got := sketch(readFiles(t, Options{}, file).Tickets); got != "row-1|无法连接到服务器，请尽快处理|closed|张三|张三" {
		t.Errorf("got %s", got)
	}
}

func TestRecordsAreSplitAsTheyWereJoined(t *testing.T) {
	cell := rapid.StringOf(rapid.SampledFrom([]rune("a é,\"\n")))
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.SliceOfN(cell, 2, 4)).Draw(t, "rows")
		text := []byte(asCSV(want, ','))
		size, err := wholeRecords(',')(text[:rapid.IntRange(0, len(text)).Draw(t, "read so far")], false)
		got := [][]string{}
		for _, piece := range [][]byte{text[:size], text[size:]} {
			for _, row := range splitRecords(block{text: piece}, ',', len(text)) {
				got = append(got, row.cells)
			}
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

// The tickets are made by reflection, so a new field fails here until it is written too.
func TestLinesAreWhatAJSONLibraryWouldWrite(t *testing.T) {
	moments := rapid.Map(rapid.Int64Range(0, 1<<62), func(n int64) any { return time.Unix(0, n).UTC() })
	tickets := rapid.MakeCustom[ticket.Ticket](rapid.MakeConfig{Types: map[reflect.Type]*rapid.Generator[any]{reflect.TypeFor[time.Time](): moments}})
	rapid.Check(t, func(t *rapid.T) {
		one := tickets.Draw(t, "ticket")
		var got, want any
		must.Get(0, json.Unmarshal(must.Get(json.Marshal(one)), &want))
		line := asLines(t, []ticket.Ticket{one})
		if err := json.Unmarshal([]byte(line), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %s, %v", line, err)
		}
	})
}
