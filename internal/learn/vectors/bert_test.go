package vectors

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tphakala/simd/f32"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/bert/berttest"
)

func TestBERTGivesAWordItsStateInTheTicketAndNeedsNoFolderOnceSaved(t *testing.T) {
	corpus := Corpus{Vocabulary: []string{"printer", "db-01", "type:alert"}, Documents: []Document{
		{Text: "The Printer on db-01", Words: []string{"type:alert", "printer", "db-01"}, IDs: []int32{2, 0, 1}},
		{Text: "printer jams", Words: []string{"printer", "jams"}, IDs: []int32{0, -1}, Expert: 1},
	}}
	options := learn.Options{Vectors: "bert", Encoder: berttest.Folder(t, "printer")}
	table, trained, err := Train(t.Context(), corpus, testD, options)
	if err != nil {
		t.Fatal(err)
	}
	again, loaded := train(t, corpus, options)
	options.Frozen = true
	if frozen, _ := train(t, corpus, options); !slices.Equal(table, again.values) || slices.Equal(table, frozen.values) {
		t.Error("the table must depend on tuning, and on nothing else")
	}
	if err := os.RemoveAll(options.Encoder); err != nil {
		t.Fatal(err)
	}

	first := corpus.Documents[0]
	offsets := matrix{loaded.Offsets(first.Text, first.Words, first.IDs), testD}
	if !slices.Equal(offsets.values, trained.Offsets(first.Text, first.Words, first.IDs)) {
		t.Error("the loaded space reads the text differently")
	}
	if field, twice, once := f32.MaxAbs(offsets.row(0)), f32.MaxAbs(offsets.row(1)), f32.MaxAbs(offsets.row(2)); field != 0 || twice < 1e-3 || once > 1e-5 {
		t.Errorf("a field is off by %g, a word of two texts by %g, and a word of one by %g", field, twice, once)
	}
	unseen := matrix{loaded.Offsets("scanner "+strings.Repeat("x ", 99)+"far", []string{"scanner", "far"}, []int32{-1, -1}), testD}
	if f32.SumOfSquares(unseen.row(0)) < 8 || f32.MaxAbs(unseen.row(1)) != 0 {
		t.Errorf("an unseen word and one that was not read get %v", unseen.values)
	}
	if size := f32.SumOfSquares(loaded.Sentence("")); !(size > 0.99 && size < 1.01) {
		t.Errorf("a sentence has the squared length %g", size)
	}
	if !loaded.Fits(3, testD) || loaded.Fits(4, testD) || loaded.Fits(6, testD/2) {
		t.Error("the space fits the wrong tables")
	}
}
