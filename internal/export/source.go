package export

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// content is a source that can be read from its start again and again.
type content struct {
	name     string
	data     io.ReaderAt
	packed   bool
	encoding encoding.Encoding // nil for UTF-8, which needs no decoding
	close    func()
}

func openContent(source Source) (*content, error) {
	c := &content{name: source.Name, close: func() {}}
	reader := source.Reader
	if reader == nil {
		file, err := os.Open(source.Name)
		if err != nil {
			return nil, err
		}
		reader, c.close = file, func() { _ = file.Close() }
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			c.data = io.NewSectionReader(file, 0, info.Size())
		}
	} else if section, ok := reader.(*io.SectionReader); ok {
		at, _ := section.Seek(0, io.SeekCurrent)
		c.data = io.NewSectionReader(section, at, math.MaxInt64-at)
	}
	if c.data == nil {
		stream, closeFile := &spool{stream: reader, memory: inMemory}, c.close
		c.data, c.close = stream, func() { stream.close(); closeFile() }
	}
	magic := make([]byte, 2)
	_, _ = c.data.ReadAt(magic, 0) // a failure shows again at the first real read
	c.packed = string(magic) == "\x1f\x8b"
	return c, nil
}

// bytes reads the content from its start, unpacked.
func (c *content) bytes() io.Reader {
	raw := io.NewSectionReader(c.data, 0, math.MaxInt64)
	if !c.packed {
		return raw
	}
	unpacked, err := gzip.NewReader(bufio.NewReaderSize(raw, 4<<10))
	var size int64
	return readFunc(func(p []byte) (n int, _ error) {
		if err == nil {
			n, err = unpacked.Read(p)
			size += int64(n)
		}
		if packed, _ := raw.Seek(0, io.SeekCurrent); isBomb(packed, size) {
			return 0, errBomb
		}
		if err != nil && err != io.EOF { //nolint:errorlint // a reader's end is never wrapped
			return n, fmt.Errorf("%w: gzip: %s", errDamaged, err.Error())
		}
		return n, err
	})
}

type readFunc func(p []byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// text reads the content as UTF-8, with "\n" for every kind of line end.
func (c *content) text() io.Reader {
	source := c.bytes()
	if c.encoding != nil {
		source = transform.NewReader(source, unicode.BOMOverride(c.encoding.NewDecoder()))
	}
	afterCR := false
	return readFunc(func(p []byte) (int, error) {
		n, err := source.Read(p)
		kept := 0
		for rest := p[:n]; len(rest) > 0; {
			if afterCR {
				rest = bytes.TrimPrefix(rest, []byte{'\n'})
			}
			var line []byte
			line, rest, afterCR = bytes.Cut(rest, []byte{'\r'})
			if kept += copy(p[kept:], line); afterCR {
				p[kept] = '\n'
				kept++
			}
		}
		return kept, err
	})
}

// head is the start of what a reader gives. An error is left for the full read, which knows the line.
func head(source io.Reader, size int64) []byte {
	start, _ := io.ReadAll(io.LimitReader(source, size))
	return start
}
