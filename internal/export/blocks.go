package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"
)

const blockSize = 256 << 10

// block is a run of whole records, with the number of its first line.
type block struct {
	line int
	text []byte
	// buffer holds the text.
	buffer *bytes.Buffer
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// release lets a later block reuse the memory. Nothing may point into the text any more.
func (b block) release() {
	b.buffer.Reset()
	buffers.Put(b.buffer)
}

// cutter says how much of a text is whole records. On an error, size is where the fault is.
type cutter func(text []byte, last bool) (size int, err error)

func wholeLines(text []byte, last bool) (int, error) {
	if last {
		return len(text), nil
	}
	size := 0
	for line := range bytes.Lines(text) { // where lines are long, this is many times faster than a search from the end
		if line[len(line)-1] == '\n' {
			size += len(line)
		}
	}
	return size, nil
}

func blocks(source io.Reader, cut cutter) iter.Seq2[block, error] {
	return func(yield func(block, error) bool) {
		var rest []byte
		for line, last := 1, false; !last; {
			size := min(2*len(rest)+blockSize, maxRecord+1)
			text := buffers.Get().(*bytes.Buffer)
			text.Grow(size + bytes.MinRead)
			text.Write(rest)
			_, failure := io.CopyN(text, source, int64(size-len(rest)))
			if last = errors.Is(failure, io.EOF); last {
				failure = nil
			}
			end, err := cut(text.Bytes(), last)
			whole := text.Next(end)
			b := block{line, whole, text}
			line, rest = line+bytes.Count(whole, []byte{'\n'}), append(rest[:0], text.Bytes()...)
			if err == nil && !yield(b, nil) {
				return
			}
			if len(rest) > maxRecord && err == nil {
				err = errTooLong
			}
			if err = errors.Join(err, failure); err != nil {
				yield(block{}, fmt.Errorf("line %d: %w", line, err))
				return
			}
		}
	}
}
