package export

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// inMemory is how much of a stream is kept in memory.
const inMemory = 32 << 20

// spool lets a stream be read more than once. It takes from the stream only what is asked for,
// so a stream that must be refused is refused early.
type spool struct {
	mutex  sync.Mutex
	stream io.Reader // nil if all is written beforehand
	memory int       // bytes that may yet be kept in memory
	size   int64
	err    error // why the stream ended
	head   bytes.Buffer
	rest   *os.File // what came after the head
}

// ReadAt implements [io.ReaderAt].
func (s *spool) ReadAt(p []byte, offset int64) (n int, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if missing := offset + int64(len(p)) - s.size; missing > 0 && s.err == nil {
		_, s.err = io.CopyN(s, s.stream, missing)
	}
	if offset < int64(s.head.Len()) {
		n = copy(p, s.head.Bytes()[offset:])
	}
	if n < len(p) && s.rest != nil {
		more, err := s.rest.ReadAt(p[n:], offset+int64(n-s.head.Len()))
		if n += more; err != nil && !errors.Is(err, io.EOF) {
			return n, err
		}
	}
	if n < len(p) {
		return n, s.err
	}
	return n, nil
}

// Write keeps what was taken from the stream.
func (s *spool) Write(p []byte) (n int, err error) {
	if s.size += int64(len(p)); s.rest == nil && len(p) <= s.memory {
		s.memory -= len(p)
		return s.head.Write(p)
	}
	if s.size > maxStream {
		return 0, fmt.Errorf("the stream is longer than the limit of %d GB: save it as a file", maxStream>>30)
	}
	if s.rest == nil {
		if s.rest, err = os.CreateTemp("", "firsthop-*"); err != nil {
			return 0, err
		}
		_ = os.Remove(s.rest.Name()) // where the system allows it, not even a kill leaves ticket text behind
	}
	return s.rest.Write(p)
}

// Kept is a stream that waits to be read, on disk and under no name.
type Kept struct{ spool spool }

// Keep takes in a whole stream. The caller closes the result, even after an error.
func Keep(stream io.Reader) (*Kept, error) {
	k := &Kept{spool{err: io.EOF}}
	_, err := io.Copy(&k.spool, stream)
	return k, err
}

// Source reads it from its start. After Close, that fails with [os.ErrClosed].
func (k *Kept) Source(name string) Source {
	return Source{Name: name, Reader: io.NewSectionReader(&k.spool, 0, k.spool.size)}
}

// Close frees its room.
func (k *Kept) Close() { k.spool.close() }

func (s *spool) close() {
	if s.rest != nil {
		_ = s.rest.Close()
		_ = os.Remove(s.rest.Name())
	}
}
