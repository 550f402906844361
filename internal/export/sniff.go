package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\ufeff"

// tables finds out what a source holds, by its content and never by its name.
func (r *reader) tables(ctx context.Context, c *content) ([]*table, error) {
	magic, err := io.ReadAll(io.LimitReader(c.bytes(), 4))
	if err != nil {
		return nil, err
	}
	encoding := r.options.Encoding
	switch start := string(magic); {
	case start == "PK\x03\x04":
		return r.workbook(ctx, c)
	case start == "\xd0\xcf\x11\xe0":
		return nil, errors.New("this is an old or password-protected Excel file: save it as xlsx or CSV, without a password")
	case strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff"):
		c.encoding, encoding = unicode.UTF8, "utf-16" // the byte-order mark overrides it
	case encoding != "":
		c.encoding, _ = htmlindex.Get(encoding)
	}
	start := bytes.TrimPrefix(head(c.text(), blockSize), []byte(byteOrderMark))
	trimmed := bytes.TrimSpace(start)
	switch {
	case len(trimmed) == 0 && len(start) < blockSize-len(byteOrderMark):
		return nil, errors.New("the file is empty")
	case bytes.IndexByte(trimmed[:min(len(trimmed), 8)], 0) >= 0 || bytes.HasPrefix(trimmed, []byte("%PDF")):
		return nil, errors.New("this is not CSV, xlsx or JSON; if it is UTF-16 text, say --encoding utf-16le")
	case bytes.HasPrefix(trimmed, []byte("<")):
		return nil, errors.New("this is XML or HTML: export CSV, xlsx or JSON instead")
	case startsJSON(trimmed):
		return []*table{r.jsonTable(ctx, c)}, nil
	}
	t, err := r.csvTable(ctx, c, encoding)
	return []*table{t}, err
}

// startsJSON also says yes to JSON with a comment or a code fence, so that the error speaks of JSON.
func startsJSON(text []byte) bool {
	if inside, found := bytes.CutPrefix(text, []byte("[")); found {
		inside = bytes.TrimSpace(inside)
		return len(inside) == 0 || bytes.ContainsAny(inside[:1], `{[]"`)
	}
	if bytes.HasPrefix(text, []byte("//")) || bytes.HasPrefix(text, []byte("```")) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
		return bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("["))
	}
	return bytes.HasPrefix(text, []byte("{"))
}

func checkEncoding(name string) error {
	if _, err := htmlindex.Get(name); name != "" && err != nil {
		return fmt.Errorf("--encoding: %q is unknown; try utf-8, windows-1252, utf-16le, gbk or shift_jis", name)
	}
	return nil
}
