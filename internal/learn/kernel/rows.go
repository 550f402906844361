package kernel

import (
	"slices"

	"github.com/tphakala/simd/f32"
)

// AddFromRows adds to vector the chosen rows of table, each times its weight. A row is as long as vector.
func AddFromRows(vector, table []float32, rows []uint32, weights []float32) {
	if wholeRows(vector, table, rows, weights) {
		active.addFromRows(&vector[0], &table[0], len(vector), &rows[0], &weights[0], len(rows))
		return
	}
	for i, row := range rows {
		f32.AddScaled(vector, weights[i], table[int(row)*len(vector):][:len(vector)])
	}
}

// AddToRows adds vector to each chosen row of table, times that row's weight.
func AddToRows(vector, table []float32, rows []uint32, weights []float32) {
	if wholeRows(vector, table, rows, weights) {
		active.addToRows(&vector[0], &table[0], len(vector), &rows[0], &weights[0], len(rows))
		return
	}
	for i, row := range rows {
		f32.AddScaled(table[int(row)*len(vector):][:len(vector)], weights[i], vector)
	}
}

// wholeRows reports whether the assembly can do the job, which includes that it stays within bounds.
func wholeRows(vector, table []float32, rows []uint32, weights []float32) bool {
	return active.lanes > 0 && len(vector) > 0 && len(vector)&(active.lanes-1) == 0 &&
		len(rows) > 0 && len(weights) >= len(rows) && (int(slices.Max(rows))+1)*len(vector) <= len(table)
}
