package tombstone_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/firsthop/firsthop/internal/tombstone"
)

func forgetting(names ...string) tombstone.Set {
	var graves []tombstone.Grave
	for _, name := range names {
		graves = append(graves, tombstone.Grave{Stone: tombstone.New(name)})
	}
	return tombstone.NewSet(graves)
}

func TestScrubTakesWholeWordsInAnySpelling(t *testing.T) {
	set := forgetting("José Núñez", "jose", "王小明", "dev-084")
	for text, want := range map[string]string{
		"ask JOSE NUNEZ, or jose.nunez@example.org": "ask X, or X@example.org",
		"Jose\u0301 knows Josephine":                "X knows Josephine",
		"请联系王小明处理":                                  "请联系X处理",
		"dev-084, dev-0841 and dev_084":             "X, dev-0841 and X",
	} {
		if got := set.Scrub(text); got != strings.ReplaceAll(want, "X", tombstone.Mark) {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if !set.Has("jose.nunez") || set.Has("Jose Silva") || set.Has("") {
		t.Error("Has must take whole names only")
	}
}

func TestScrubKeepsAllElseAndIsStable(t *testing.T) {
	set := forgetting("quixley")
	rapid.Check(t, func(t *rapid.T) {
		before, after := rapid.String().Draw(t, "before"), rapid.String().Draw(t, "after")
		want := before + " " + tombstone.Mark + " " + after
		if got := set.Scrub(before + " Quixley " + after); got != want || set.Scrub(got) != want {
			t.Fatalf("got %q", got)
		}
	})
}
