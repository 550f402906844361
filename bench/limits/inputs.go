//go:build linux

package main

import (
	"archive/zip"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
)

// input writes something of size n. Errors show when the writer is flushed.
type input func(w io.Writer, n int)

// repeated writes an item n times between a head and a tail. A # in the item is its number.
func repeated(head, item, tail string) input {
	return func(w io.Writer, n int) {
		fmt.Fprint(w, head)
		if before, after, numbered := strings.Cut(item, "#"); numbered {
			for i := range n {
				fmt.Fprint(w, before, i, after)
			}
		} else {
			atOnce := 1 + 1<<16/len(item)
			for chunk, left := strings.Repeat(item, atOnce), n; left > 0; left -= atOnce {
				fmt.Fprint(w, chunk[:min(left, atOnce)*len(item)])
			}
		}
		fmt.Fprint(w, tail)
	}
}

// padded is [repeated] of one byte, up to n in all.
func padded(head, pad, tail string) input {
	return func(w io.Writer, n int) { repeated(head, pad, tail)(w, n-len(head)-len(tail)) }
}

func nested(head, tail string) input {
	return func(w io.Writer, n int) {
		fmt.Fprint(w, head, strings.Repeat("[", n-1), strings.Repeat("]", n-1), tail)
	}
}

func (in input) text(n int) string {
	var text strings.Builder
	in(&text, n)
	return text.String()
}

func gzipped(in input) input {
	return func(w io.Writer, n int) {
		packed, _ := gzip.NewWriterLevel(w, gzip.BestCompression)
		in(packed, n)
		_ = packed.Close()
	}
}

// noise is n kilobytes of items between two tags, which pack about a hundredfold.
func noise(open, shut string) input {
	return repeated("", open+"#"+strings.Repeat("a", 1<<10-len(open)-len(shut)-7)+shut, "")
}

const inline, inlineEnd = `<row><c t="inlineStr"><is><t>`, `</t></is></c></row>`

// workbook has a column of titles. Its rows or its shared texts may be nil.
func workbook(method uint16, rows, texts input) input {
	return func(w io.Writer, n int) {
		archive := zip.NewWriter(w)
		part := func(name, head string, body input, tail string) {
			if part, err := archive.CreateHeader(&zip.FileHeader{Name: "xl/" + name, Method: method}); err == nil {
				if fmt.Fprint(part, head); body != nil {
					body(part, n)
				}
				fmt.Fprint(part, tail)
			}
		}
		part("workbook.xml", `<workbook><sheets><sheet name="s" id="1"/></sheets></workbook>`, nil, "")
		part("_rels/workbook.xml.rels", `<R><Relationship Id="1" Target="s.xml"/><Relationship Id="2" Type="a/sharedStrings" Target="t.xml"/></R>`, nil, "")
		part("t.xml", "<sst>", texts, "</sst>")
		part("s.xml", "<worksheet><sheetData>"+inline+"Title"+inlineEnd+inline+"vpn"+inlineEnd, rows, "</sheetData></worksheet>")
		_ = archive.Close()
	}
}

// manyTerms is a history of n different words, each of which comes twice.
func manyTerms(w io.Writer, n int) {
	const perTicket = 80
	for i := range 2 * n / perTicket {
		fmt.Fprintf(w, `{"id": "%d", "created": "2026-01-01", "resolver": "e%d", "title": "`, i, i/2%8)
		for word := range perTicket {
			fmt.Fprintf(w, "w%x ", i/2*perTicket+word)
		}
		fmt.Fprintln(w, `"}`)
	}
}

func rota(rule string) input {
	return repeated("BEGIN:VCALENDAR\n", "BEGIN:VEVENT\nUID:#\nDTSTART:19700101T000000Z\nDURATION:PT1H\nRRULE:"+rule+"\nSUMMARY:ana\nEND:VEVENT\n", "END:VCALENDAR\n")
}
