// Package xlsx reads the values of a workbook's cells, in pieces that can be parsed side by side.
//
// excelize would do, but it takes three times as long, holds a cell of any size in memory,
// and ends a sheet without a word at a character that XML forbids.
package xlsx

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"
)

// ErrNotWorkbook means that a zip archive holds something else.
var ErrNotWorkbook = errors.New("this zip archive is no xlsx workbook: unpack it, or save it as xlsx or CSV")

const maxIndex = 4 << 20 // bytes of a part that only lists other parts

// Book is a workbook's table of contents.
type Book struct {
	Sheets []Sheet
	// Strings is the table of shared strings, or nil.
	Strings *zip.File
	// From1904 is set if dates count their days from 1904.
	From1904 bool
}

// Sheet is one worksheet.
type Sheet struct {
	Name string
	Part *zip.File
}

// Open finds the parts of a workbook.
func Open(data []byte) (*Book, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	parts := map[string]*zip.File{}
	for _, part := range archive.File {
		parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	var workbook struct {
		Properties struct {
			Date1904 string `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name string `xml:"name,attr"`
			ID   string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
			Type   string `xml:",attr"`
		} `xml:"Relationship"`
	}
	if err := errors.Join(decode(parts["xl/workbook.xml"], &workbook), decode(parts["xl/_rels/workbook.xml.rels"], &links)); err != nil {
		return nil, err
	}
	book := &Book{From1904: workbook.Properties.Date1904 == "1" || workbook.Properties.Date1904 == "true"}
	targets := map[string]*zip.File{}
	for _, link := range links.All {
		name, absolute := strings.CutPrefix(strings.ToLower(link.Target), "/")
		if !absolute {
			name = path.Join("xl", name)
		}
		if targets[link.ID] = parts[name]; path.Base(link.Type) == "sharedStrings" {
			book.Strings = parts[name]
		}
	}
	for _, sheet := range workbook.Sheets {
		if targets[sheet.ID] == nil {
			return nil, fmt.Errorf("the sheet %.40q is missing", sheet.Name)
		}
		book.Sheets = append(book.Sheets, Sheet{sheet.Name, targets[sheet.ID]})
	}
	if book.Sheets == nil {
		return nil, ErrNotWorkbook
	}
	return book, nil
}

func decode(part *zip.File, into any) error {
	if part == nil {
		return ErrNotWorkbook
	}
	text, err := part.Open()
	if err != nil {
		return err
	}
	defer text.Close()
	return xml.NewDecoder(io.LimitReader(text, maxIndex)).Decode(into)
}
