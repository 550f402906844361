package export

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/tidwall/gjson"

	"github.com/firsthop/firsthop/internal/tracker"
)

var errNoObject = errors.New("a ticket must be a JSON object")

func (r *reader) jsonTable(ctx context.Context, c *content) *table {
	values, format, unit := jsonDocument(c), "JSON", "record"
	if holdsLines(c) {
		values, format, unit = jsonLines(c), "JSON Lines", "line"
	}
	t := r.newTable(File{Name: c.name, Format: format}, unit, r.options.hints())
	if len(r.options.Columns) == 0 && isNative(values) {
		t.file.Tool, t.native = nativeTool, true
		t.rows = inOrder(ctx, values, t.decodeNative(r.options.hints()))
	} else {
		t.rows = t.intoColumns(inOrder(ctx, values, t.flatten))
	}
	return t
}

// flat is a JSON record whose cells have names, but no columns yet.
type flat struct {
	place int
	tracker.Row
}

func (t *table) flatten(values []value) (rows []flat, err error) {
	for _, v := range values {
		if err := checkJSON(v.text); err != nil {
			return nil, t.at(v.place, err)
		}
		for _, record := range records(gjson.ParseBytes(v.text)) {
			if !record.IsObject() {
				return nil, t.at(v.place, errNoObject)
			}
			rows = append(rows, flat{v.place, flattenRecord(record)})
		}
	}
	return rows, nil
}

// intoColumns gives each name a column when the survey first meets it.
func (t *table) intoColumns(batches iter.Seq2[[]flat, error]) iter.Seq2[[]row, error] {
	columns := map[string]int{}
	return func(yield func([]row, error) bool) {
		for batch, err := range batches {
			rows := make([]row, len(batch))
			for i, f := range batch {
				rows[i] = row{place: f.place, skip: f.Skip, json: &batch[i].Row, cells: make([]string, len(columns))}
				for _, cell := range f.Cells {
					column, known := columns[cell.Name]
					if !known && len(columns) == maxColumns {
						yield(nil, t.at(f.place, errTooWide))
						return
					}
					if !known && t.layout != nil {
						yield(nil, fmt.Errorf("%s %d has changed since it was first read", t.unit, f.place))
						return
					}
					if !known {
						column, columns[cell.Name] = len(columns), len(columns)
						t.survey.Add(cell.Name)
						rows[i].cells = append(rows[i].cells, "")
					}
					rows[i].cells[column] = cell.Value
				}
				batch[i].Cells = nil
			}
			if !yield(rows, err) {
				return
			}
		}
	}
}
