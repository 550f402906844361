package export

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/firsthop/firsthop/internal/must"
)

// FuzzWorkbook changes each part that is read. Changed bytes of a whole archive would stop at its checksums.
func FuzzWorkbook(f *testing.F) {
	f.Add(`<workbook><workbookPr date1904="1"/><sheets><sheet name="s" id="1"/><sheet name="t" id="1"/></sheets></workbook>`,
		`<R><Relationship Id="1" Target="s.xml"/><Relationship Id="2" Type="a/sharedStrings" Target="/xl/t.xml"/></R>`,
		`<sst uniqueCount="3"><si><t>Title</t></si><si><r><t>Cre</t></r><r><t>ated</t></r></si><si><t>a_x000D_&amp;</t><rPh><t>b</t></rPh></si></sst>`,
		`<sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row><row r="3"><c r="A3" t="s"><v>2</v></c><c><v>45000.5</v></c></row></sheetData>`)
	f.Fuzz(func(t *testing.T, book, links, texts, cells string) {
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		for _, part := range [][2]string{{"workbook.xml", book}, {"_rels/workbook.xml.rels", links}, {"t.xml", texts}, {"s.xml", cells}} {
			must.Get(io.WriteString(must.Get(archive.CreateHeader(&zip.FileHeader{Name: "xl/" + part[0]})), part[1]))
		}
		must.Do(t, archive.Close())
		checkAnyInput(t, file.String())
	})
}

// FuzzWrappings changes archives, gzip and other encodings as bytes.
func FuzzWrappings(f *testing.F) {
	for _, file := range []string{sheet(zip.Store, inlineRows), gzipped("title\na\n"), "\xff\xfet\x00i\x00t\x00l\x00e\x00\n\x00a\x00", "title\ncaf\xe9 \xb4\xf2\xd3\xa1\n"} {
		f.Add(file)
	}
	f.Fuzz(checkAnyInput)
}

// FuzzFilesTogether merges a list with a history, under a correction of one column.
func FuzzFilesTogether(f *testing.F) {
	const list = "number,sys_id,short_description,assigned_to,state,opened_at\nINC1,s,a,ana,Closed,2026-03-01\n"
	f.Add(list, "documentkey,fieldname,oldvalue,newvalue,sys_created_on\ns,assigned_to,1,2,2026-03-01\n", "")
	f.Add(list, "ID,Definition,Value,Start\nIncident: INC1,Assigned to Duration,bo,2026-03-01 09:00\n", "fields.x=sys_id")
	f.Add(`{"bugs":[{"id":1,"summary":"a","assigned_to":"x","history":[{"when":"2026-03-01","changes":[{"field_name":"assigned_to","added":"x"}]}]}]}`,
		`[{"id":1,"number":"1","title":"a","owner":"x","state":"closed","article_count":1}]`, "")
	f.Fuzz(func(t *testing.T, first, second, column string) {
		var options Options
		if field, header, given := strings.Cut(column, "="); given {
			options.Columns = map[string]string{field: header}
		}
		if history, err := tryFiles(t, options, first, second); err == nil && history.Account.Tickets != len(history.Tickets) {
			t.Errorf("%d tickets, but the account is %+v", len(history.Tickets), history.Account)
		}
	})
}
