package output

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/parallel"
	"github.com/firsthop/firsthop/ticket"
)

// Answer is one ticket's ranking.
type Answer struct {
	Ticket  ticket.Filed
	Ranking learn.Ranking
	// Safe says whether to assign the first choice. It is nil if no precision was asked for.
	Safe *bool
}

// Format is a way to write answers.
type Format struct {
	// Header, if set, writes what comes before the first answer.
	Header func(w io.Writer) error
	Answer func(out *bytes.Buffer, answer Answer) error
}

// Answers works out count answers on all cores, and writes them in order.
// It holds only a few at a time, as each may list thousands of experts.
func Answers(ctx context.Context, w io.Writer, format Format, count int, answer func(i int) Answer, progress learn.Progress) error {
	if format.Header != nil {
		if err := format.Header(w); err != nil {
			return err
		}
	}
	const perChunk, chunksPerWorker = 8, 16
	chunks := make([]bytes.Buffer, chunksPerWorker*parallel.Workers())
	failures := make([]error, len(chunks))
	for start := 0; start < count; start += perChunk * len(chunks) {
		progress.Report("ranking", start, count)
		err := parallel.Chunks(ctx, min(count-start, perChunk*len(chunks)), perChunk, func(from, to int) {
			chunk := from / perChunk
			for i := from; i < to && failures[chunk] == nil; i++ {
				failures[chunk] = format.Answer(&chunks[chunk], answer(start+i))
			}
		})
		if err = errors.Join(err, errors.Join(failures...)); err != nil {
			return err
		}
		for i := range chunks {
			if _, err := chunks[i].WriteTo(w); err != nil {
				return err
			}
		}
	}
	return nil
}
