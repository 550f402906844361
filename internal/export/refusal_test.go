package export

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/firsthop/firsthop/internal/must"
)

// sheet makes a workbook around the XML of its rows.
func sheet(method uint16, rows string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"xl/workbook.xml", `<workbook><sheets><sheet name="s" id="1"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="1" Target="/xl/s.xml"/></Relationships>`},
		{"xl/s.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"},
	} {
		must.Get(io.WriteString(must.Get(archive.CreateHeader(&zip.FileHeader{Name: part[0], Method: method})), part[1]))
	}
	must.Get(0, archive.Close())
	return out.String()
}

const inlineRows = `<x:row><x:c t="inlineStr"><x:is><x:t>Title</x:t></x:is></x:c><x:c t='str'><x:f>A1</x:f><x:v>Owner</x:v></x:c></x:row>
<row r="4"><c r="A4" t="inlineStr"><is><r><t>a` + "\x1b" + `&#10;</t></r><r><t><![CDATA[<b>&]]></t></r><rPh><t>guide</t></rPh></is></c><c r="B4"><v>7</v></c></row><row/>`

func TestSheetsAsOtherProgramsWriteThem(t *testing.T) {
	if got := sketch(readFiles(t, Options{}, sheet(zip.Store, inlineRows)).Tickets); got != "row-1|a\x1b\n<b>&|closed|7|7" {
		t.Errorf("got %q", got)
	}
}

func TestRefusalsNameThePlaceAndTheCause(t *testing.T) {
	const good = `{"id":"1","title":"a"}` + "\n"
	long, many := strings.Repeat("x", maxRecord+blockSize), gzipped(asCSV(desk(2000), ','))
	for i, c := range []struct{ file, want string }{
		{"", "the file is empty"},
		{good + `{"id":"2",}`, "line 2: broken JSON"},
		{`{"id":"1" "title":"a"}` + "\n" + good, "line 1: broken JSON"},
		{good + `{"id":"2","title":"a`, "line 2: broken JSON: it ends in the middle"},
		{"[\n" + good + ",\n", "broken JSON"},
		{good + `{"title":5}`, "line 2: title must be text"},
		{good + `{"id":[]}`, "line 2: id must be text"},
		{good + `{"route":"ana"}`, "line 2: route must be a list"},
		{good + `{"route":[{}]}`, "line 2: route/0 has no expert"},
		{good + `{"title":"a","title":"b"}`, "line 2: broken JSON: duplicate"},
		{good + "null", "line 2: a ticket must be a JSON object"},
		{good + `{"created":"2026-02-30"}`, `line 2: created: "2026-02-30" is not a date`},
		{good + `{"status":"parked"}`, "line 2: status must be"},
		{good + "{\"title\":\"caf\xe9\"}", "line 2: the text is not UTF-8"},
		{many[:len(many)/2], "cut short or damaged"},
		{many[:len(many)-2], "cut short or damaged"},
		{gzipped(good)[:12], "cut short or damaged"},
		{"id,title,created\n1,a,03/04/2026\n", `column "created", line 2: "03/04/2026" could have the day or the month first: say which with --date-order`},
		{"id,title,created\n1,a,13/04/2026\n2,b,04/13/2026\n", `has the day first, but line 3`},
		{"id,title,created\n1,a,2026-04-13\n2,b,soon\n", `line 3: "soon" is not a date`},
		{"id,title\n1,a\n2,\"b\n3,c\n", "line 3: a cell starts with a quote that is not closed"},
		{"id,title\n1,\"a\n2,\"b\"\n", "line 2: a cell starts with a quote"},
		{"id,title\n1,a, b\n", "line 2 has 3 cells"},
		{"foo,bar\n1,2\n", `["foo" "bar"]: name them, as in --column`},
		{"<html>", "XML or HTML"},
		{"\xd0\xcf\x11\xe0", "old or password-protected Excel"},
		{sheet(zip.Store, inlineRows)[:300], "cut short or damaged"},
		{strings.Replace(sheet(zip.Store, inlineRows), "guide", "GUIDE", 1), "cut short or damaged"},
		{sheet(zip.Store, `<row r="1"><c t="s"><v>3</v></c></row>`), "row 1: a cell points to a text that the workbook lacks"},

		{"id,title\n1," + long, "line 2: a row or record is longer than the limit of 16 MB"},
		{good + good + `{"title":"` + long, "line 3: a row or record is longer"},
		{`[{"subject":"` + long + `"}]`, "line 1: a row or record is longer"},
		{sheet(zip.Store, "<row><c><v>"+long), "a row or record is longer"},
		{"id,title" + strings.Repeat(",", maxColumns+1), "more columns than the limit"},
		{`{"subject":"a","x":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}", "nested deeper than the limit"},
		{strings.Repeat("[", 100_000), "nested deeper than the limit"},
		{gzipped("title\n" + strings.Repeat("\n", 2*maxRecord)), "unpacks to more than the limit"},
		{sheet(zip.Deflate, strings.Repeat(" ", 2*maxRecord)), "unpacks to more than the limit"},
	} {
		_, err := tryFiles(t, Options{}, c.file)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "file1") || !strings.Contains(got, c.want) {
			t.Errorf("case %d, %.40q: got %.200s, want %s", i, c.file, got, c.want)
		}
	}
}

func TestWrongOptions(t *testing.T) {
	for _, options := range []Options{
		{Expert: "robot"}, {Expert: "group"}, {DateOrder: "dym"}, {Encoding: "klingon"},
		{Columns: map[string]string{"colour": "title"}}, {Columns: map[string]string{"title": "absent"}},
	} {
		if _, err := tryFiles(t, options, "title,assignee\na,ana\n"); !errors.Is(err, ErrOption) {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestAnUnreadTableListsItsColumns(t *testing.T) {
	_, err := tryFiles(t, Options{}, "foo;bar\nVPN;Ana\n")
	if unread, ok := errors.AsType[*TableError](err); !ok || fmt.Sprint(unread.File.Columns) != "[{foo  1 VPN} {bar  1 Ana}]" {
		t.Errorf("got %#v", err)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, file := range []string{"title\na\n", `{"title":"a"}`, sheet(zip.Store, inlineRows)} {
		if _, err := ReadFrom(ctx, []Source{{"file", strings.NewReader(file)}}, Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%.10q: got %v", file, err)
		}
	}
}

func TestALongStreamCanBeReadTwice(t *testing.T) {
	text := strings.Repeat("0123456789", inMemory/10+1000)
	stream := &spool{stream: strings.NewReader(text)}
	defer stream.close()
	for range 2 {
		got, err := io.ReadAll(io.NewSectionReader(stream, inMemory-100_000, inMemory))
		if err != nil || string(got) != text[inMemory-100_000:] {
			t.Fatalf("got %d bytes, %v", len(got), err)
		}
	}
}

func TestASectionIsReadFromWhereItStands(t *testing.T) {
	const read, rest = "already read\n", "id,title\n1,VPN drops\n"
	section := io.NewSectionReader(strings.NewReader(read+rest+"beyond it"), 0, int64(len(read+rest)))
	_, _ = section.Seek(int64(len(read)), io.SeekStart)
	c, err := openContent(Source{Reader: section})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(c.bytes()); err != nil || string(got) != rest {
		t.Errorf("got %q, %v", got, err)
	}
}

// checkAnyInput wants an error, or tickets that the account adds up to and that can be read back.
func checkAnyInput(t *testing.T, file string) {
	history, err := tryFiles(t, Options{}, file)
	if err != nil || len(history.Tickets) == 0 {
		return
	}
	if a := history.Account; a.Tickets != len(history.Tickets) || a.Resolved+a.Open+a.Cancelled+a.Unowned != a.Tickets {
		t.Fatalf("%d tickets, but the account is %+v", len(history.Tickets), a)
	}
	lines := asLines(t, history.Tickets)
	again, err := tryFiles(t, Options{}, `{"route":[{"expert":"a"}]}`+"\n"+lines)
	if err != nil || !utf8.ValidString(lines) || asLines(t, again.Tickets[1:]) != lines {
		t.Fatalf("%q cannot be read back: %v", lines, err)
	}
}

func FuzzText(f *testing.F) {
	f.Add("Issue key;Summary;Created;Assignee;Comment;Route\r\nA-1;\"a \"\"b\"\"\";13/1/26;x;\"13/1/26;x;*c*\";p>q\n")
	f.Add("id,timestamp,team,status,notes\n1,2026-03-01,a,new,2026-03-01 - a (n)\n1,2026-03-02,b,done,\n")
	f.Add("documentkey,fieldname,oldvalue,newvalue,sys_created_on\ns,assigned_to,1,2,2026-03-01\n")
	f.Add(`{"issues":[{"key":"A-1","fields":{"summary":"a","comment":{"comments":[{"body":"b"}]}},"changelog":{"histories":[{"items":[{"field":"assignee","to":"x"}]}]}}]}`)
	f.Add(`{"id":1,"created":"2026-03-01","route":[{"expert":"a"}]}` + "\n{}")
	f.Add(`[{"event":"assigned","actor":{},"assignee":{"login":"a"}},{"ticket_id":1,"author_id":2,"events":[{"type":"Comment"}]}]`)
	f.Fuzz(checkAnyInput)
}

func FuzzSheet(f *testing.F) {
	f.Add(inlineRows)
	f.Fuzz(func(t *testing.T, rows string) { checkAnyInput(t, sheet(zip.Store, rows)) })
}
