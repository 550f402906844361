package export

import (
	"bytes"
	"encoding/binary"
	"time"

	"github.com/firsthop/firsthop/internal/tracker"
)

// packer writes or reads the parts of records, so that one walk serves for both.
type packer struct {
	reads bool
	bytes []byte // written so far
	text  string // yet to be read
}

func pack(records []flat) string {
	b := block{buffer: buffers.Get().(*bytes.Buffer)}
	defer b.release()
	b.buffer.Grow(2 * blockSize)
	p := &packer{bytes: b.buffer.AvailableBuffer()}
	each(p, &records, p.record)
	return string(p.bytes)
}

func unpack(packed string) (records []flat, _ error) {
	p := &packer{reads: true, text: packed}
	each(p, &records, p.record)
	return records, nil
}

// record leaves out the accounts, which only the first pass needs.
func (p *packer) record(f *flat) {
	p.number(&f.place)
	p.strings(&f.Skip)
	p.truth(&f.Event)
	each(p, &f.Cells, func(c *tracker.Cell) { p.strings(&c.Name, &c.Value) })
	each(p, &f.Changes, func(c *tracker.Change) { p.time(&c.At); p.strings((*string)(&c.Kind), &c.From, &c.To) })
	each(p, &f.Notes, func(n *tracker.Note) { p.time(&n.At); p.strings(&n.Author, &n.Text) })
}

func each[T any](p *packer, items *[]T, part func(*T)) {
	count := len(*items)
	if p.number(&count); p.reads && count > 0 {
		*items = make([]T, count)
	}
	for i := range *items {
		part(&(*items)[i])
	}
}

func (p *packer) number(n *int) {
	if !p.reads {
		p.bytes = binary.AppendVarint(p.bytes, int64(*n))
		return
	}
	value, size := binary.Varint([]byte(p.text[:min(len(p.text), binary.MaxVarintLen64)]))
	*n, p.text = int(value), p.text[size:]
}

func (p *packer) strings(all ...*string) {
	for _, s := range all {
		size := len(*s)
		if p.number(&size); p.reads {
			*s, p.text = p.text[:size], p.text[size:]
		} else {
			p.bytes = append(p.bytes, *s...)
		}
	}
}

func (p *packer) truth(b *bool) {
	var n int
	if *b {
		n = 1
	}
	p.number(&n)
	*b = n == 1
}

func (p *packer) time(t *time.Time) {
	seconds, nanos := int(t.Unix()), t.Nanosecond()
	p.number(&seconds)
	if p.number(&nanos); p.reads {
		*t = time.Unix(int64(seconds), int64(nanos)).UTC()
	}
}
