package export

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/fold"
)

const (
	headerRows = 50 // searched for the header
	footerRows = 10
)

const (
	skipEmpty  = "empty"
	skipAbove  = "above the header"
	skipHeader = "the header again"
	skipFooter = "a footer or a lone id"
)

type header struct {
	row
	score int
}

// beats prefers the row with more known names or, where none is known, the wider one.
func (h header) beats(other header) bool {
	if h.score == 0 && other.score == 0 {
		return countFilled(h.cells) > countFilled(other.cells)
	}
	return h.score > other.score
}

func findHeader(rows []row, hints tracker.Hints) (best header) {
	for _, r := range rows {
		found := header{r, hints.Score(r.cells)}
		// A title such as "Incident" may be a known name too, but the header below it is wider.
		if found.beats(best) || found.score == best.score && countFilled(best.cells) == 1 && countFilled(r.cells) > 1 && r.place <= best.place+3 {
			best = found
		}
	}
	return best
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

func countFilled(cells []string) (n int) {
	for _, cell := range cells {
		if isFilled(cell) {
			n++
		}
	}
	return n
}

// useGrid makes the table of a CSV file or a sheet: the rows below the header, with those that are no tickets marked.
func (t *table) useGrid(h header, raw iter.Seq2[[]row, error]) {
	t.file.HeaderRow = h.place
	for _, name := range h.cells {
		t.survey.Add(name)
	}
	t.rows = func(yield func([]row, error) bool) {
		g := grid{table: t, header: h, sparsest: maxColumns}
		for batch, err := range raw {
			if err == nil {
				batch, err = g.sift(batch)
			}
			if !yield(batch, err) || err != nil {
				return
			}
		}
		for i := range g.lone {
			if g.sparsest >= 3 && g.sparsest < maxColumns {
				g.lone[i].skip = cmp.Or(g.lone[i].skip, skipFooter)
			}
		}
		yield(g.lone, nil)
	}
}

type grid struct {
	*table
	header header
	// lone holds back totals and rows with a single cell, which are a footer if no fuller row follows.
	lone []row
	// sparsest is the fewest cells that a fuller row had.
	sparsest int
}

func (g *grid) sift(batch []row) ([]row, error) {
	out := make([]row, 0, len(batch))
	width := len(g.header.cells)
	for _, r := range batch {
		filled := countFilled(r.cells)
		first := slices.IndexFunc(r.cells, isFilled)
		switch {
		case r.place == g.header.place:
			continue
		case filled == 0:
			r.skip = skipEmpty
		case r.place < g.header.place:
			r.skip = skipAbove
		case g.repeatsHeader(r.cells):
			r.skip = skipHeader
		case filled == 1 && g.survey.IsID(first) && countFilled(g.header.cells) > 1:
			r.skip = skipFooter
		case len(r.cells) > width && countFilled(r.cells[width:]) > 0 && g.unit == "line":
			return nil, fmt.Errorf("line %d has %d cells, but the header on line %d has %d: a cell with %q in it needs quotes, and the header must be within the first %d rows and 1 MB",
				r.place, len(r.cells), g.header.place, width, g.file.Separator, headerRows)
		}
		r.short = len(r.cells) < width && g.unit == "line"
		r.cells = r.cells[:min(len(r.cells), width)]
		switch {
		case r.skip != "":
			out = append(out, r)
		case len(g.lone) < footerRows && (filled == 1 || isTotal(r.cells[min(first, len(r.cells)):])):
			g.lone = append(g.lone, r)
		default:
			out, g.lone, g.sparsest = append(append(out, g.lone...), r), nil, min(g.sparsest, filled)
		}
	}
	return out, nil
}

// repeatsHeader finds the seam of two files that were joined, with or without a byte-order mark.
func (g *grid) repeatsHeader(cells []string) bool {
	names := g.header.cells
	return len(cells) == len(names) && slices.Equal(cells[1:], names[1:]) && fold.Key(cells[0]) == fold.Key(names[0])
}

// isTotal reports whether cells are a word for a sum, and numbers.
func isTotal(cells []string) bool {
	if len(cells) == 0 || len(cells[0]) > len("Grand total:") ||
		!slices.Contains([]string{"total", "totals", "grandtotal", "sum", "count", "summe", "gesamt", "合计", "总计"}, fold.Key(cells[0])) {
		return false
	}
	return !slices.ContainsFunc(cells[1:], func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) })
}
