package export

import (
	"context"
	"errors"
	"iter"

	"github.com/firsthop/firsthop/internal/tracker"
)

var errNoObject = errors.New("a ticket must be a JSON object")

func (r *reader) jsonTable(ctx context.Context, c *content) *table {
	values, format, unit := jsonDocument(c), "JSON", "record"
	if holdsLines(c) {
		values, format, unit = jsonLines(c), "JSON Lines", "line"
	}
	values = bounded(values)
	t := r.newTable(File{Name: c.name, Format: format}, unit, r.options.hints())
	if len(r.options.Columns) == 0 && isNative(values) {
		t.file.Tool, t.native = nativeTool, true
		t.rows = inOrder(ctx, values, t.decodeNative(r.options.hints()))
	} else {
		t.rows = t.intoColumns(r.parsedOnce(ctx, inOrder(ctx, values, t.flatten)))
		t.spooled = true
	}
	return t
}

// flat is a JSON record whose cells have names, but no columns yet.
type flat struct {
	place int
	tracker.Row
}

func (t *table) flatten(values []value) (flatBatch, error) {
	rows := make([]flat, 0, len(values))
	for _, v := range values {
		root, err := parseJSON(v)
		if err != nil {
			return flatBatch{}, t.at(v.place, err)
		}
		for _, record := range records(root) {
			if !record.IsObject() {
				return flatBatch{}, t.at(v.place, errNoObject)
			}
			rows = append(rows, flat{v.place, flattenRecord(record)})
		}
		root.Release()
	}
	return flatBatch{rows, pack(rows)}, nil
}

// intoColumns gives each name a column when the survey first meets it.
func (t *table) intoColumns(batches iter.Seq2[[]flat, error]) iter.Seq2[[]row, error] {
	columns := map[string]int{}
	return func(yield func([]row, error) bool) {
		for batch, err := range batches {
			rows := make([]row, 0, len(batch))
			for i := 0; i < len(batch) && err == nil; i++ {
				if len(rows)*len(columns) > blockSize { // many sparse records make a wide table
					if !yield(rows, nil) {
						return
					}
					rows = nil
				}
				var cells []string
				cells, err = t.place(batch[i], columns)
				batch[i].Cells = nil
				rows = append(rows, row{place: batch[i].place, skip: batch[i].Skip, json: &batch[i].Row, cells: cells})
			}
			if !yield(rows, err) || err != nil {
				return
			}
		}
	}
}

func (t *table) place(f flat, columns map[string]int) ([]string, error) {
	cells := make([]string, len(columns))
	for _, cell := range f.Cells {
		column, known := columns[cell.Name]
		switch {
		case known:
			cells[column] = cell.Value
		case len(columns) == maxColumns:
			return nil, t.at(f.place, errTooWide)
		case t.layout != nil:
			return nil, t.at(f.place, errors.New("the file has changed while it was read"))
		default:
			columns[cell.Name], cells = len(cells), append(cells, cell.Value) //nolint:makezero // a new column goes after the known ones
			t.survey.Add(cell.Name)
		}
	}
	return cells, nil
}
