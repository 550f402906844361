package export

import (
	"reflect"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/tracker"
)

func TestASecondPassGetsTheSameRecordsWhereverTheyWereKept(t *testing.T) {
	at := time.Date(1969, 3, 1, 9, 0, 0, 5, time.UTC)
	records := []flat{{place: 1, Skip: "a pull request"}, {
		place: 300, Cells: []tracker.Cell{{Name: "title", Value: "é"}, {Name: "type"}},
		Event: true, Notes: []tracker.Note{{Author: "bo", Text: "done"}},
		Changes: []tracker.Change{{Kind: tracker.Group, At: at, From: "a", To: "b"}},
	}}
	packed := pack(records)
	for name, c := range map[string]struct {
		spare, parses int
		folder        string
	}{
		"in memory": {9 * len(packed), 1, "missing"}, "partly in a file": {len(packed), 1, t.TempDir()}, "nowhere": {0, 2, "missing"},
	} {
		t.Setenv("TMPDIR", c.folder)
		t.Setenv("TMP", c.folder)
		r, parses := &reader{spare: c.spare}, 0
		passes := r.parsedOnce(t.Context(), func(yield func(flatBatch, error) bool) {
			parses++
			for i := 0; i < 3 && yield(flatBatch{records, packed}, nil); {
				i++
			}
		})
		for range 2 {
			batches := 0
			for got, err := range passes {
				if batches++; err != nil || !reflect.DeepEqual(got, records) {
					t.Errorf("%s: got %+v, %v", name, got, err)
				}
			}
			if batches != 3 {
				t.Errorf("%s: a pass has %d batches", name, batches)
			}
		}
		if r.close(); parses != c.parses {
			t.Errorf("%s: parsed %d times, want %d", name, parses, c.parses)
		}
	}
}
