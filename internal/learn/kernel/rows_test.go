package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRowSumsMatchThePlainLoop(t *testing.T) {
	onEachPath(t, 100, func(t *testing.T, random *rand.Rand) {
		const height = 5
		cols, rows := 4*random.IntN(20), make([]uint32, random.IntN(9))
		vector, table, weights := noise(random, cols), noise(random, height*cols), noise(random, len(rows))
		sum, wantSum, wantTable := slices.Clone(vector), slices.Clone(vector), slices.Clone(table)
		for i := range rows {
			rows[i] = random.Uint32N(height)
			for j := range cols {
				wantSum[j] += weights[i] * table[int(rows[i])*cols+j]
				wantTable[int(rows[i])*cols+j] += weights[i] * vector[j]
			}
		}
		AddFromRows(sum, table, rows, weights)
		AddToRows(vector, table, rows, weights)
		expectClose(t, "the sum", sum, wantSum, 1e-5)
		expectClose(t, "the table", table, wantTable, 1e-5)
	})
}
