package web

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMarkFindsWholeWords(t *testing.T) {
	var got strings.Builder
	for _, p := range mark("VPNs: the vpn to DB-01, not db-02, in the Café", []string{"VPN", "db-01", "01", "cafe", "?"}) {
		got.WriteString(map[bool]string{true: "[" + p.Text + "]", false: p.Text}[p.Marked])
	}
	if want := "VPNs: the [vpn] to [DB-01], not db-02, in the [Café]"; got.String() != want {
		t.Errorf("got %q, want %q", &got, want)
	}
}

func TestMarkKeepsTheText(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab é\u0301-打<")))
	rapid.Check(t, func(t *rapid.T) {
		content, joined := text.Draw(t, "content"), ""
		for _, p := range mark(content, rapid.SliceOf(text).Draw(t, "phrases")) {
			joined += p.Text
		}
		if joined != content {
			t.Fatalf("got %q", joined)
		}
	})
}
