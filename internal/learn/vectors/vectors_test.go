package vectors

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/bert/berttest"
)

const testD = 16

var topics = []string{"printer", "network", "payroll", "mailbox"}

// topical makes texts that each keep to one topic. Word i is of topic i%4, and spelled after it.
func topical(words, documents int) Corpus {
	var corpus Corpus
	for id := range words {
		corpus.Vocabulary = append(corpus.Vocabulary, fmt.Sprint(topics[id%len(topics)], id))
	}
	random := newRandom(7)
	for i := range documents {
		document := Document{Expert: i % len(topics)}
		for range 12 {
			id := random.IntN(words/len(topics))*len(topics) + document.Expert
			document.Words = append(document.Words, corpus.Vocabulary[id])
			document.IDs = append(document.IDs, int32(id))
		}
		corpus.Documents = append(corpus.Documents, document)
	}
	return corpus
}

func train(t *testing.T, corpus Corpus, options learn.Options) (matrix, Space) {
	t.Helper()
	table, trained, err := Train(t.Context(), corpus, testD, options)
	if err != nil {
		t.Fatal(err)
	}
	data, err := trained.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(data)
	if err != nil {
		t.Fatal(err)
	}
	return matrix{table, testD}, loaded
}

func nearest(table matrix, vector []float32, except int) int {
	scores := make([]float32, table.rows())
	for id := range scores {
		if id != except {
			scores[id] = f32.DotProduct(table.row(id), vector)
		}
	}
	return f32.MaxIdx(scores)
}

func TestWordsOfATopicEndUpTogetherOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, name := range []string{"word2vec", "fasttext"} {
		for _, words := range []int{20, 2 * groupWords} {
			corpus := topical(words, 500)
			runtime.GOMAXPROCS(1)
			alone, _ := train(t, corpus, learn.Options{Vectors: name})
			runtime.GOMAXPROCS(3)
			table, _ := train(t, corpus, learn.Options{Vectors: name})
			if !slices.Equal(alone.values, table.values) {
				t.Errorf("%s, %d words: the vectors depend on the number of cores", name, words)
			}
			strays := 0
			for id := range words {
				if nearest(table, table.row(id), id)%len(topics) != id%len(topics) {
					strays++
				}
			}
			if strays > words/20 {
				t.Errorf("%s: %d of %d words are nearest to another topic", name, strays, words)
			}
		}
	}
}

func TestFastTextPlacesAnUnseenWordByItsSpelling(t *testing.T) {
	table, space := train(t, topical(40, 300), learn.Options{Vectors: "fasttext"})
	offsets := matrix{space.Offsets("", []string{"netwrok", "payroll2", "payrolls", "字"}, []int32{-1, 2, -1, -1}), testD}
	for i, want := range map[int]int{0: 1, 2: 2} {
		if got := nearest(table, offsets.row(i), -1) % len(topics); got != want {
			t.Errorf("word %d is near %s, not %s", i, topics[got], topics[want])
		}
	}
	if f32.MaxAbs(offsets.row(1)) != 0 || f32.MaxAbs(offsets.row(3)) != 0 {
		t.Error("a known or wholly strange word has an offset")
	}
}

func TestTFIDFMakesRareWordsLonger(t *testing.T) {
	corpus := Corpus{[]string{"common", "rare"}, []Document{{IDs: []int32{0, 1}}, {IDs: []int32{0}}, {IDs: []int32{0, -1}}}}
	table, _ := train(t, corpus, learn.Options{Vectors: "tfidf"})
	if common, rare := f32.SumOfSquares(table.row(0)), f32.SumOfSquares(table.row(1)); common >= 9 || rare <= 9 {
		t.Errorf("squared lengths are %g and %g", common, rare)
	}
}

func TestBareCorporaGiveSoundTables(t *testing.T) {
	encoder := berttest.Folder(t)
	for _, name := range Names() {
		for _, corpus := range []Corpus{
			{},
			{nil, []Document{{IDs: []int32{-1}}}},
			{[]string{"lone"}, []Document{{Text: "lone lone", Words: []string{"lone", "lone"}, IDs: []int32{0, 0}}}},
			{[]string{"used", "unused"}, []Document{{IDs: []int32{0}}, {}}},
		} {
			table, _ := train(t, corpus, learn.Options{Vectors: name, Encoder: encoder})
			for id, word := range corpus.Vocabulary {
				if size := math.Sqrt(float64(f32.SumOfSquares(table.row(id)))); !(size > 1 && size < 6) {
					t.Errorf("%s: %q has length %g", name, word, size)
				}
			}
		}
	}
}

func TestTrainStopsOnAWrongNameOrWhenCancelled(t *testing.T) {
	if _, _, err := Train(t.Context(), Corpus{}, testD, learn.Options{Vectors: "glove"}); !errors.Is(err, learn.ErrOption) {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Train(ctx, topical(20, 10), testD, learn.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
