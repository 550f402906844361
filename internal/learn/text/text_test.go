package text_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/firsthop/firsthop/internal/learn/text"
)

func TestWords(t *testing.T) {
	for name, c := range map[string]struct{ in, want string }{
		"identifiers":  {"Job_593 failed on db-01.example.com: ORA-00600.", "job_593 failed db-01.example.com ora-00600"},
		"case, width":  {"ÉCRAN E\u0301cran ＶＰＮ Принтер", "écran écran vpn принтер"},
		"apostrophes":  {"The user's printer doesn’t print", "user printer print"},
		"chinese":      {"VPN无法连接", "vpn 无 无法 法 法连 连 连接 接"},
		"thai":         {"ที่นี", "ที่ ที่นี นี"},
		"form blanks":  {"outage: __x___circuit ___power", "outage x circuit power"},
		"encoded data": {"key " + strings.Repeat("Zm9v", 50) + " expired", "key expired"},
		"mail header":  {"From: Kim <kim@example.com>\r\nSent: Monday\r\nSubject: VPN\r\n\r\ndrops", "vpn drops"},
		"no header":    {"copy failed\nFrom: db-01\nTo: db-02", "copy failed db-01 db-02"},
		"signature":    {"disk full\n\nBest regards,\nKim Lee\nSales Manager\n+1 555 0100\nkim@example.com", "disk full"},
		"postscript":   {"disk full\nThanks\nKim\nhost db-01", "disk full host db-01"},
		"early thanks": {"Thanks!\nprinter jams", "printer jams"},
		"quote":        {"On Monday, Kim wrote:\n> printer jams\nstill broken", "still broken printer jams"},
		"disclaimer":   {"disk full\nThis mail is private. If you are not the intended recipient, delete it and tell the sender.", "disk full"},
		"html":         {`<html><head><style>p{color:red}</style></head><P class="x">disk&nbsp;full<br/>again</P>`, "disk full again"},
		"unknown tags": {"<ListView> crashes if x<b", "listview crashes x b"},
		"unclosed":     {"<style> breaks layout", "style breaks layout"},
		"wiki":         {"{color:#ff0000}alarm{color} [cid:image001.jpg@01d2]", "alarm"},
		"template":     {"<!-- describe the bug -->\n- [ ] Windows\n- [x] Linux", "x linux"},
	} {
		if got := strings.Join(text.Words(100, c.in), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTokensKeepSpellingAndSentences(t *testing.T) {
	want := []text.Token{
		{Word: "vpn", Spelling: "VPN", First: true},
		{Word: "drops", Spelling: "drops", Start: 4},
		{Word: "see", Spelling: "See", Start: 11, First: true},
		{Word: "v1.2", Spelling: "v1.2", Start: 15},
		{Word: "网", Spelling: "网", Start: 20, First: true, Unspaced: true},
	}
	if got := slices.Collect(text.Tokens("VPN drops. See v1.2\n网")); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestParts(t *testing.T) {
	for in, want := range map[string]string{
		"db-01": "db 01", "System.NullPointer": "System Null Pointer", "UITableView": "UI Table View", "plain": "", "URLs": "",
	} {
		if got := strings.Join(slices.Collect(text.Parts(in)), " "); got != want {
			t.Errorf("%s: got %q, want %q", in, got, want)
		}
	}
}

func TestLongThreadsAndHugeTextsAreCut(t *testing.T) {
	thread := "still broken\n" + strings.Repeat("> earlier talk\n", 1000)
	if got := text.Clean(thread); !strings.HasPrefix(got, "still broken") || len(got) > 1300 {
		t.Errorf("kept %d bytes of a thread", len(got))
	}
	for _, unit := range []string{"word ", "<!--", "<style>", "<p>x", "From:\n"} {
		if got := text.Clean(strings.Repeat(unit, 1<<20)); len(got) > text.MaxBytes+1 {
			t.Errorf("kept %d bytes of %q", len(got), unit)
		}
	}
}

func FuzzTokens(f *testing.F) {
	f.Add("From: a@b\n<p>Job_593 无法 e\u0301</p>\n> x\nThanks\n{code}")
	f.Add(strings.Repeat("VPN.Drops Ünits cafÉ ", 40))
	f.Fuzz(func(t *testing.T, s string) {
		cleaned := text.Clean(s)
		for _, token := range slices.Collect(text.Tokens(cleaned)) { // a later word must not overwrite an earlier one
			if token.Word == "" || !utf8.ValidString(token.Word) || !strings.Contains(cleaned, token.Spelling) ||
				!token.Unspaced && token.Word != text.Fold(token.Spelling) {
				t.Fatalf("bad token %+v", token)
			}
			for part := range text.Parts(token.Spelling) {
				if part == "" {
					t.Fatalf("empty part of %q", token.Spelling)
				}
			}
		}
	})
}
