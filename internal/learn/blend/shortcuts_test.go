package blend

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnIndexAgreesWithAMap(t *testing.T) {
	var x index
	random, want := rand.New(rand.NewPCG(1, 2)), map[uint64]int32{}
	for range 3000 {
		hash := random.Uint64N(4000)
		_, known := want[hash]
		if !known {
			want[hash] = int32(len(want))
		}
		if place, isNew := x.add(hash); place != want[hash] || isNew == known {
			t.Fatalf("add(%d) = %d, %t", hash, place, isNew)
		}
	}
	terms := make([]term, 4000)
	for i := range terms {
		terms[i].hash = uint64(i)
	}
	x.findAll(terms)
	for _, found := range terms {
		place, known := want[found.hash]
		if !known {
			place = -1
		}
		if found.id != place || x.find(found.hash) != place {
			t.Errorf("%d is at %d, want %d", found.hash, found.id, place)
		}
	}
}

func TestDescendingIsAStableSort(t *testing.T) {
	random, values, want := rand.New(rand.NewPCG(1, 2)), make([]float32, 1000), make([]int32, 1000)
	for i := range values {
		values[i], want[i] = -float32(random.IntN(500))/77, int32(i)
	}
	slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(values[b], values[a]) })
	if got := descending(values); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheTailFollowsTheMixer(t *testing.T) {
	const experts = 300
	r, q := newRanker(), &query{reading: reading{experts: experts, reporter: experts - 1}, newcomerRate: 0.1}
	r.open(q)
	defer q.close()
	for i := range experts {
		q.columns[0][i] = -float32(i) / 10
	}
	q.columns[1][q.reporter] = 1
	r.weigh(q)
	// This mixer halves the prior's slope, and favours the reporter, who is last by the prior.
	size := len(r.columns)
	m := mixer{Hidden: make([]float32, size), Bias: []float32{0}, Output: []float32{0}, Linear: make([]float32, size)}
	m.Linear[1], m.Linear[size-2] = 10, -logUnit/2
	m.pack()
	for place, got := range m.odds(q)[:experts] {
		i := q.order[place]
		if want := logUnit/2*q.columns[size-2][i] + 10*q.columns[1][i]; math.Abs(float64(got-want)) > 0.1 {
			t.Errorf("expert %d has log-odds of %g, want %g", i, got, want)
		}
	}
}

func TestRowsAgreeWithSlicesAcrossSaves(t *testing.T) {
	var table rows[entry]
	random, want := rand.New(rand.NewPCG(1, 2)), make([][]entry, 4*pageRows)
	for round := range 40 {
		for range round % 7 {
			i, cell := random.Int32N(int32(20*round)+1), entry{random.Int32(), 1}
			row := table.edit(i)
			*row, want[i] = append(*row, cell), append(want[i], cell)
			(*row)[0].weight++
			want[i][0].weight++
		}
		for i := range want {
			if got := table.at(int32(i)); !slices.Equal(got, want[i]) {
				t.Fatalf("in round %d, row %d is %v, want %v", round, i, got, want[i])
			}
		}
		data, _ := table.MarshalBinary()
		if err := table.UnmarshalBinary(append([]byte{0}, data...)[1:]); err != nil { // at an odd address, as in a file
			t.Fatal(err)
		}
	}
}
