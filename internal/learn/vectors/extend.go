package vectors

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/text"
)

const (
	longestVecLine = 1 << 20
	largestVecSize = 4096
)

// extend starts the words that options.Extend holds from their vectors there.
func (m *skipGram) extend(ctx context.Context, vocabulary []string, options learn.Options) error {
	if options.Extend == "" {
		return nil
	}
	file, err := os.Open(options.Extend)
	if err != nil {
		return err
	}
	defer file.Close()
	var source io.Reader = file
	if strings.HasSuffix(strings.ToLower(options.Extend), ".gz") {
		if source, err = gzip.NewReader(file); err != nil {
			return fmt.Errorf("%s: %w", options.Extend, err)
		}
	}
	ids, found, err := readVec(ctx, source, vocabulary)
	if err != nil {
		return fmt.Errorf("%s: %w", options.Extend, err)
	}
	options.Progress.Report(fmt.Sprintf("%s has %d of the history's %d words.", options.Extend, len(ids), len(vocabulary)), 0, 0)
	p := fitProjection(matrix{slices.Clone(found.values), found.d}, m.input.d, m.random)
	projected := p.apply(found)
	for i, id := range ids {
		copy(m.input.row(id), projected.row(i))
	}
	return nil
}

// readVec reads the text format of word2vec, fastText and GloVe: an optional line of two counts, then
// a word and its numbers a line. It keeps the vocabulary's words, each in its first spelling, at length 1.
func readVec(ctx context.Context, source io.Reader, vocabulary []string) (ids []int, found matrix, err error) {
	wanted := make(map[string]int, len(vocabulary))
	for id, word := range vocabulary {
		wanted[word] = id
	}
	lines := bufio.NewScanner(source)
	lines.Buffer(nil, longestVecLine)
	for number := 1; lines.Scan() && ctx.Err() == nil; number++ {
		line := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\ufeff"))
		gap := strings.IndexAny(line, " \t")
		if line == "" || found.d == 0 && gap > 0 && isCount(line[:gap]) && isCount(line[gap+1:]) {
			continue
		}
		word := text.Fold(line[:max(gap, 0)])
		id, isWanted := wanted[word]
		if !isWanted && found.d > 0 {
			continue
		}
		vector, err := parseVector(strings.Fields(line)[1:], found.d)
		if err != nil {
			return nil, found, fmt.Errorf("line %d: %w", number, err)
		}
		if found.d = len(vector); isWanted {
			resize(vector, 1)
			ids, found.values = append(ids, id), append(found.values, vector...)
			delete(wanted, word)
		}
	}
	if err := errors.Join(lines.Err(), ctx.Err()); err != nil {
		return nil, found, err
	}
	if len(ids) == 0 {
		return nil, found, errors.New("it holds none of the history's words")
	}
	return ids, found, nil
}

func isCount(s string) bool {
	_, err := strconv.ParseUint(strings.TrimSpace(s), 10, 64)
	return err == nil
}

// parseVector wants size numbers or, if size is 0, any sensible amount.
func parseVector(fields []string, size int) ([]float32, error) {
	vector := make([]float32, len(fields))
	for i, field := range fields {
		value, err := strconv.ParseFloat(field, 32)
		if err != nil || !(math.Abs(value) < 1e15) {
			return nil, fmt.Errorf("%.20q is not a number; vectors must be text, as in a .vec file", field)
		}
		vector[i] = float32(value)
	}
	if size == 0 && (len(vector) == 0 || len(vector) > largestVecSize) {
		return nil, fmt.Errorf("a word needs from 1 to %d numbers, with spaces between them; this has %d", largestVecSize, len(vector))
	}
	if size != 0 && len(vector) != size {
		return nil, fmt.Errorf("this word has %d numbers, and the first had %d", len(vector), size)
	}
	return vector, nil
}
