package export

import (
	"context"
	"iter"
	"slices"
)

// flatBatch is some JSON records, flattened, and the same again as [pack] gives them.
type flatBatch struct {
	records []flat
	packed  string
}

// shelf holds packed batches: in memory while there is some to spare, and then in a spool.
type shelf struct {
	held    []string
	sizes   []int // of those in the spool
	spool   spool
	failure error
}

// parsedOnce keeps the records of a first whole pass, and gives later passes those: most of a tool's
// JSON is of no use, and parsing it is most of the work. If they cannot be kept, it parses again.
func (r *reader) parsedOnce(ctx context.Context, batches iter.Seq2[flatBatch, error]) iter.Seq2[[]flat, error] {
	var kept *shelf
	return func(yield func([]flat, error) bool) {
		if kept != nil {
			inOrder(ctx, kept.all, unpack)(yield)
			return
		}
		s := &shelf{}
		r.closers = append(r.closers, s.spool.close)
		for batch, err := range batches {
			if !yield(batch.records, err) || err != nil {
				return
			}
			s.add(batch.packed, &r.spare)
		}
		if s.failure == nil {
			kept = s
		}
	}
}

func (s *shelf) add(packed string, spare *int) {
	if s.sizes == nil && len(packed) <= *spare {
		s.held, *spare = append(s.held, packed), *spare-len(packed)
	} else if s.failure == nil {
		_, s.failure = s.spool.Write([]byte(packed))
		s.sizes = append(s.sizes, len(packed))
	}
}

func (s *shelf) all(yield func(string, error) bool) {
	for _, packed := range s.held {
		if !yield(packed, nil) {
			return
		}
	}
	var buffer []byte
	var offset int64
	for _, size := range s.sizes {
		buffer = slices.Grow(buffer[:0], size)[:size]
		_, err := s.spool.ReadAt(buffer, offset)
		if offset += int64(size); !yield(string(buffer), err) {
			return
		}
	}
}
