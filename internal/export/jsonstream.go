package export

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/jsontree"
	"github.com/firsthop/firsthop/internal/tracker"
)

// value is one line of JSON Lines, or one record of a JSON document.
type value struct {
	place int
	text  []byte
	// checked is set if its syntax is known to be right.
	checked bool
}

// holdsLines reports whether the first line is a whole JSON value, and another line follows.
func holdsLines(c *content) bool {
	if !breaksLine(io.LimitReader(c.text(), maxRecord+1)) { // which spares a document of one line from being gathered
		return false
	}
	var first []byte
	for values, err := range jsonLines(c) {
		if err != nil {
			return false
		}
		for _, v := range values {
			if first != nil {
				return true
			}
			if first = v.text; !jsontext.Value(first).IsValid(jsontree.Tolerant) {
				return false
			}
		}
	}
	return false
}

func breaksLine(text io.Reader) bool {
	for lines := bufio.NewReaderSize(text, 64<<10); ; {
		if _, err := lines.ReadSlice('\n'); !errors.Is(err, bufio.ErrBufferFull) {
			return err == nil
		}
	}
}

func jsonLines(c *content) iter.Seq2[[]value, error] {
	return func(yield func([]value, error) bool) {
		for b, err := range blocks(c.text(), wholeLines) {
			var values []value
			for text := range bytes.Lines(b.text) {
				if text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte(byteOrderMark))); len(text) > 0 {
					values = append(values, value{place: b.line, text: text})
				}
				b.line++
			}
			if !yield(values, err) {
				return
			}
		}
	}
}

// listKeys are where APIs put their list of tickets. Such a list is streamed, so it may have any length.
var listKeys = []string{
	"records", "result", "results", "issues", "tickets", "incidents", "bugs", "audits", "alerts", "requests", "cases",
	"items", "data", "value", "values", "rows",
}

// document walks the top of a JSON text: arrays, objects that wrap one, and several of either in a row.
type document struct {
	*jsontext.Decoder
	batch        []value
	size, places int
	yield        func([]value, error) bool
}

var errStopped = errors.New("the reader has stopped")

func jsonDocument(c *content) iter.Seq2[[]value, error] {
	open := func() io.Reader {
		text := c.text()
		return io.MultiReader(bytes.NewReader(bytes.TrimPrefix(head(text, 3), []byte(byteOrderMark))), text)
	}
	return func(yield func([]value, error) bool) {
		d, text := &document{yield: yield}, open()
		var taken int64
		d.Decoder = jsontext.NewDecoder(readFunc(func(p []byte) (int, error) {
			if taken-d.InputOffset() > maxRecord {
				return 0, errTooLong
			}
			n, err := text.Read(p[:min(len(p), blockSize)])
			taken += int64(n)
			return n, err
		}), jsontree.Tolerant)
		var err error
		for err == nil {
			err = d.walk()
		}
		if errors.Is(err, errStopped) || !yield(d.batch, nil) || err == io.EOF { //nolint:errorlint // a cut text wraps another error
			return
		}
		offset := d.InputOffset()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset = syntax.ByteOffset
		}
		yield(nil, fmt.Errorf("line %d: %w", lineAt(open(), offset), explainSyntax(err)))
	}
}

func (d *document) walk() error {
	switch d.PeekKind() {
	case '[':
		return d.list()
	case '{':
		return d.object()
	default:
		return d.record()
	}
}

func (d *document) list() error {
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() != ']' {
		err = d.record()
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

// object streams the list that an object wraps. An object without one is itself a record.
func (d *document) object() error {
	members, wraps, hasText := []byte{}, false, false
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for d.PeekKind() != '}' {
		key, err := d.ReadToken()
		if err != nil {
			return err
		}
		name := key.String()
		if d.PeekKind() == '[' && !hasText && slices.Contains(listKeys, strings.ToLower(name)) {
			if wraps, err = true, d.list(); err != nil {
				return err
			}
			continue
		}
		member, err := d.ReadValue()
		if err != nil {
			return err
		}
		hasText = hasText || member.Kind() == '"' && tracker.NamesText(name)
		members, _ = jsontext.AppendQuote(append(members, ','), name)
		if members = append(append(members, ':'), member...); len(members) > maxRecord {
			return errTooLong
		}
	}
	if _, err := d.ReadToken(); err != nil || wraps {
		return err
	}
	return d.add(slices.Concat([]byte{'{'}, bytes.TrimPrefix(members, []byte{','}), []byte{'}'}))
}

func (d *document) record() error {
	text, err := d.ReadValue()
	if err != nil {
		return err
	}
	return d.add(bytes.Clone(text))
}

func (d *document) add(text []byte) error {
	d.places++
	d.batch, d.size = append(d.batch, value{d.places, text, true}), d.size+len(text)
	if d.size < blockSize {
		return nil
	}
	batch := d.batch
	if d.batch, d.size = nil, 0; !d.yield(batch, nil) {
		return errStopped
	}
	return nil
}

func lineAt(text io.Reader, offset int64) int {
	line, buffer := 1, make([]byte, blockSize)
	for text = io.LimitReader(text, offset); ; {
		n, err := text.Read(buffer)
		if line += bytes.Count(buffer[:n], []byte{'\n'}); err != nil {
			return line
		}
	}
}
