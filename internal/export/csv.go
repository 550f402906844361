package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding/htmlindex"
)

const (
	separators = ",;\t|^"
	headSize   = 4 * blockSize // searched for the header
)

var errEncoding = errors.New("the text is not UTF-8: name its encoding, as in --encoding windows-1252")

// csvTable detects the encoding unless it is named.
func (r *reader) csvTable(ctx context.Context, c *content, encoding string) (t *table, err error) {
	top, separator := r.csvHeader(c)
	if encoding == "" {
		if encoding, err = c.detectEncoding(ctx, wholeRecords(separator)); err != nil {
			return nil, err
		}
		if c.encoding != nil {
			top, separator = r.csvHeader(c)
		}
	}
	t = r.newTable(File{Name: c.name, Format: "CSV", Encoding: encoding, Separator: string(separator)}, "line", r.options.hints())
	t.useGrid(top, func(yield func([]row, error) bool) {
		inOrder(ctx, blocks(c.text(), wholeRecords(separator)), func(b block) ([]row, error) {
			defer b.release()
			return splitRecords(b, separator, len(b.text)), nil
		})(yield)
	})
	return t, nil
}

// csvHeader takes the separator under which a row looks most like a header.
func (r *reader) csvHeader(c *content) (best header, separator byte) {
	start := block{line: 1, text: head(c.text(), headSize)}
	best.place, separator = 1, separators[0]
	for _, candidate := range []byte(separators) {
		if found := findHeader(splitRecords(start, candidate, headerRows), r.options.hints()); found.beats(best) {
			best, separator = found, candidate
		}
	}
	return best, separator
}

// detectEncoding looks through the whole text, as its first accent may come late,
// and asks the detector about the lines that are not UTF-8.
func (c *content) detectEncoding(ctx context.Context, cut cutter) (name string, err error) {
	if start := head(c.text(), headSize); !utf8.Valid(start[:bytes.LastIndexByte(start, '\n')+1]) {
		cut = wholeLines // the separator is not known until the header is decoded
	}
	var sample []byte
	for b, err := range blocks(c.text(), cut) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return "", err
		}
		if !utf8.Valid(b.text) {
			for line := range bytes.Lines(b.text) {
				if !utf8.Valid(line) {
					sample = append(sample, line...)
				}
			}
		}
		if b.release(); len(sample) > 32<<10 {
			break
		}
	}
	if sample == nil {
		return "utf-8", nil
	}
	guesses, err := chardet.NewTextDetector().DetectAll(sample[:min(len(sample), 64<<10)])
	if err == nil {
		c.encoding, err = htmlindex.Get(slices.MinFunc(guesses, byLikelihood).Charset)
	}
	if err != nil {
		return "", errEncoding
	}
	return htmlindex.Name(c.encoding)
}

// byLikelihood favours Western European, which help desks write by default, and which the detector
// hardly tells from its neighbours in English text. Ties go by name, as the detector's order varies.
func byLikelihood(a, b chardet.Result) int {
	weight := func(guess chardet.Result) int {
		if guess.Charset == "ISO-8859-1" || guess.Charset == "windows-1252" {
			return 2 * guess.Confidence
		}
		return guess.Confidence
	}
	return cmp.Or(weight(b)-weight(a), cmp.Compare(a.Charset, b.Charset))
}
