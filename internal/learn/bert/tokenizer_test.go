package bert

import (
	"strings"
	"testing"
)

func smallTokenizer(t testing.TB, cased bool) *tokenizer {
	t.Helper()
	pieces := strings.Fields("[UNK] [CLS] [SEP] print printer ##er ##s cafe Café db - 01 $ 打 印 x ##x")
	tok, err := newTokenizer(Vocabulary{Pieces: pieces, Lowercase: !cased, StripAccents: !cased, SplitHan: true})
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func TestPiecesAndWhereTheyCameFrom(t *testing.T) {
	for _, c := range []struct {
		text, want string
		cased      bool
	}{
		{text: "Printers\r\ndb-01", want: "printer=Printer ##s=s db=db -=- 01=01"},
		{text: "CAFÉ $打印", want: "cafe=CAFÉ $=$ 打=打 印=印"},
		{text: "Café café", want: "Café=Café [UNK]=café", cased: true},
		{text: "pri\x00n\u200bt\xff\u00a0printz", want: "print=pri\x00n\u200bt [UNK]=printz"},
		{text: "x[SEP]x", want: "x=x [SEP]=[SEP] x=x"},
		{text: strings.Repeat("x", 500), want: "[UNK]=" + strings.Repeat("x", 500)},
		{text: strings.Repeat("x", 100), want: "x=x" + strings.Repeat(" ##x=x", 7)},
	} {
		tok := smallTokenizer(t, c.cased)
		pieces := tok.split(c.text, 10)
		var got []string
		for _, piece := range pieces[1 : len(pieces)-1] {
			got = append(got, tok.Pieces[piece.ID]+"="+c.text[piece.From:piece.To])
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzPiecesStayInOrderWithinTheText(f *testing.F) {
	f.Add("Printers İ\u0301 [SEP] 打印\xff한")
	tok := smallTokenizer(f, false)
	f.Fuzz(func(t *testing.T, text string) {
		pieces, from := tok.split(text, 20), 0
		if len(pieces) > 20 || pieces[0].ID != tok.first || pieces[len(pieces)-1].ID != tok.last {
			t.Fatal(pieces)
		}
		for _, piece := range pieces[1 : len(pieces)-1] {
			if piece.From < from || piece.To <= piece.From || piece.To > len(text) {
				t.Fatal(pieces)
			}
			from = piece.From
		}
	})
}
