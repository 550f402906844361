package blend

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn/kernel"
	"github.com/firsthop/firsthop/internal/must"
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
		terms[i] = term{hash: uint64(i), id: -1}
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

func TestTheLeadersGetTheWholeMixer(t *testing.T) {
	const experts = 300
	r, q := newRanker(), &query{experts: experts, reporter: -1, newcomerRate: 0.1}
	r.open(q)
	defer q.close()
	// The sketch puts the last expert first, and has a constant of its own. The whole mixer agrees, but swaps the first two.
	for i := range experts {
		q.columns[0][i] = float32(i)
	}
	q.columns[1][experts-1], q.columns[1][experts-2] = -0.5, 0.5
	size := len(r.columns)
	linear := func(constant float32, weights ...float32) mixer {
		m := mixer{Hidden: make([]float32, size), Bias: []float32{constant}, Output: []float32{1}, Linear: extended(weights, size)}
		m.pack()
		return m
	}
	odds := (&panel{Whole: linear(70, 1, 2), Sketch: linear(0, 1)}).odds(q)
	want := append(slices.Clone(q.columns[0][:experts-2]), experts-1, experts-2, 0)
	if !slices.EqualFunc(odds, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
		t.Errorf("the log-odds are %v, want %v", odds, want)
	}
}

func TestASketchFollowsTheWholeMixer(t *testing.T) {
	const columns, candidates = 6, 20
	random, varies := rand.New(rand.NewPCG(1, 2)), slices.Repeat([]bool{true}, columns)
	whole := mixer{Hidden: []float32{1, -1, 0, 0, 0, 0}, Bias: []float32{0.5}, Output: []float32{2}, Linear: []float32{0, 0, 1, 0, 0, 0}}
	whole.pack()
	examples := make([]*example, 6000)
	for i := range examples {
		x := &example{x: kernel.NewMatrix(candidates, columns), priors: make([]float32, candidates), weight: 1}
		for row := range candidates {
			for c := range columns - len(priorColumns) {
				x.x.Row(row)[c] = float32(random.NormFloat64())
			}
		}
		examples[i] = x
	}
	sketch, table := sketchOf(t.Context(), &whole, examples[1:], varies, random), kernel.NewMatrix(columns, candidates)
	for i, value := range examples[0].x.Data {
		table.Row(i % columns)[i/columns] = value
	}
	errors := make([]float32, candidates)
	whole.score(examples[0].x, errors)
	f32.Sub(errors, errors, sketch.scoreColumns(table, new(kernel.Matrix)))
	if off := f32.StdDev(errors); !(off < 0.1) {
		t.Errorf("its log-odds are off by %g, apart from a constant", off)
	}
}

func TestAProfilesCountsFadeByHalves(t *testing.T) {
	for _, start := range []int32{1, profileHalfLife - 1, 1_000_000, math.MaxInt32 - 100*profileHalfLife} {
		stored := eraAt(start).write(3 * eraAt(start).worth)
		for _, age := range []int32{0, 1, 700, profileHalfLife, 31_000, 99 * profileHalfLife} {
			now, want := eraAt(start+age), 3*math.Exp2(-float64(age)/profileHalfLife)
			if got := float64(now.read(stored) / now.worth); !(math.Abs(got-want) < 1e-3*want+1e-17) {
				t.Errorf("three uses at %d count %g after %d tickets, want %g", start, got, age, want)
			}
		}
	}
}

func TestAScaleGivesItsSharesBack(t *testing.T) {
	counts := []float32{0, 0.01, 1, 7, 20, 33, 49, 50}
	values := slices.Clone(counts)
	voteScale.apply(values, 50)
	if values[0] != 0 || math.Abs(float64(values[len(values)-1]-1)) > 1e-5 || !slices.IsSorted(values) {
		t.Errorf("%v are at %v, want them to rise from 0 to 1", counts, values)
	}
	for i, value := range values {
		if got := voteScale.share(value); math.Abs(float64(got-counts[i]/50)) > 1e-4 {
			t.Errorf("%g of 50 is said to be %g", counts[i], got)
		}
	}
}

func TestTheSearchFindsTheCosinesOfTheArchive(t *testing.T) {
	const terms = 3000
	n, random := newRanker().neighbours, rand.New(rand.NewPCG(1, 2))
	// Enough for the postings' numbers to come round.
	vectors := make([]vector, 1<<16+archiveSize/2)
	for i := range vectors {
		first, weight := random.Int32N(terms/2), random.Float32()
		vectors[i] = vector{entries: []entry{{first, weight}, {terms/2 + random.Int32N(terms/2), sqrt(1 - weight*weight)}}, length: 1}
		vectors[i].ends[wordTerms], vectors[i].ends[fieldTerms] = 1, 2
		n.add(&event{vector: vectors[i], key: uint64(i)})
	}
	for _, asked := range vectors[:20] {
		q := &query{vector: asked, workspace: new(workspace)}
		nearest, _ := n.search(q)
		found := map[int]float32{}
		for i, age := range q.voters.ages {
			found[int(age)] = q.voters.similarities[i]
		}
		for age := range vectors {
			var want float32
			for place, x := range vectors[len(vectors)-1-age].entries {
				want += x.weight * asked.entries[place].weight * truth(x.id == asked.entries[place].id && age < archiveSize)
			}
			if got, votes := found[age]; votes && math.Abs(float64(got-want)) > 1e-4 || !votes && want > leastLikeness*nearest+1e-4 {
				t.Fatalf("the ticket of age %d has the cosine %g, want %g", age, got, want)
			}
		}
	}
}

func TestALoadedArchiveForgetsAsTheSavedOneDoes(t *testing.T) {
	kept, loaded := newRanker().neighbours, newRanker().neighbours
	for i := range archiveSize + 10 {
		if i == archiveSize {
			data, _ := loaded.saved.Postings.MarshalBinary()
			must.Do(t, loaded.saved.Postings.UnmarshalBinary(data))
		}
		e := &event{key: uint64(i)}
		e.entries, e.ends[fieldTerms], e.length = []entry{{int32(truth(i >= 100 && i < archiveSize)), 1}}, 1, 1
		kept.add(e)
		loaded.add(e)
	}
	for term := range int32(2) {
		if got, want := loaded.saved.Postings.at(term), kept.saved.Postings.at(term); !slices.Equal(got, want) {
			t.Errorf("term %d starts with %x, want %x", term, got[:3], want[:3])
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
