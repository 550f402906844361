package output

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/ticket"
)

// answerOf has the text in every place where a user's can be.
func answerOf(text string) Answer {
	reasons := &learn.Reasons{
		Words: []string{text}, Signals: []learn.Signal{{Name: "recent", Text: text, Weight: 1.25}},
		Similar:   []learn.Similar{{ID: text, Title: text, Resolution: text, Similarity: 0.5}},
		Attention: []learn.Attention{{TicketWord: text, ProfileWord: text, Weight: 0.75}},
	}
	return Answer{
		Ticket: ticket.Filed{ID: text, Title: text, Route: []ticket.Hop{{Expert: text}}}, Safe: new(false),
		Ranking: learn.Ranking{
			Experts:  []learn.Candidate{{Expert: text, Probability: 0.5, Reasons: reasons}, {Expert: "bo", Probability: 0.25}},
			Newcomer: 0.25, Unfamiliar: true,
		},
	}
}

func written(t rapid.TB, format Format, answer Answer) string {
	var out strings.Builder
	if err := Answers(context.Background(), &out, format, 1, func(int) Answer { return answer }, nil); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAnyTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("=+-@;,\"\\ \t\r\n\x1b\x7f\u009b\u202ea")))).Draw(t, "text")
		answer := answerOf(text)
		var table strings.Builder
		if err := Table(&table, [][]string{{text}}); err != nil {
			t.Fatal(err)
		}
		line, sheet := written(t, JSONLines(), answer), written(t, Sheet(true, true), answer)
		for _, out := range []string{line, sheet, written(t, Listing(), answer), table.String(), Lines(text)} {
			if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && isControl(r) }) {
				t.Fatalf("a control character in %q", out)
			}
		}

		var got struct {
			learn.Ranking
			ID   string
			Safe *bool
		}
		if err := json.Unmarshal([]byte(line), &got); err != nil || got.ID != text || *got.Safe || !reflect.DeepEqual(got.Ranking, answer.Ranking) {
			t.Fatalf("%s: %v", line, err)
		}

		for _, separator := range ",;" {
			reader := csv.NewReader(strings.NewReader(sheet))
			reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = separator, true, -1
			rows, err := reader.ReadAll()
			if err != nil || separator == ',' && (len(rows) != 3 || len(rows[1]) != 7) {
				t.Fatalf("%q: %v", sheet, err)
			}
			for _, row := range rows {
				for _, cell := range row {
					if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
						t.Fatalf("the formula %q in %q", cell, sheet)
					}
				}
			}
		}
	})
}

func TestListingShowsEveryKindOfReason(t *testing.T) {
	want := `vpn  vpn
  after vpn
  1.  50%  vpn  (not sure enough to assign)
             words: vpn
             vpn (+1.2)
             resolved vpn (50% alike): vpn → vpn
             attention: vpn ~ vpn (0.75)
  2.  25%  bo
      25%  someone new
  This ticket is unlike any in the history.

`
	if got := written(t, Listing(), answerOf("vpn")); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAnswersKeepTheirOrder(t *testing.T) {
	const count = 5001
	var out bytes.Buffer
	answer := func(i int) Answer { return Answer{Ticket: ticket.Filed{ID: strconv.Itoa(i)}} }
	if err := Answers(t.Context(), &out, JSONLines(), count, answer, nil); err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(out.String())
	for i := range count {
		if want := `{"id":"` + strconv.Itoa(i) + `","experts":[]}`; lines[i] != want {
			t.Fatalf("got %s, want %s", lines[i], want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Answers(ctx, io.Discard, JSONLines(), count, answer, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWording(t *testing.T) {
	for _, pair := range [][2]string{
		{Percent(0), "0%"}, {Percent(0.001), "<1%"}, {Percent(0.265), "27%"}, {Percent(0.999), ">99%"}, {Percent(1), "100%"},
		{Count(1, "ticket"), "1 ticket"}, {Count(1002003, "ticket"), "1,002,003 tickets"},
		{Excerpt(" é\r\n b ", 3), "é b"}, {Excerpt("é b c", 4), "é b…"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}
