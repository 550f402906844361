package dates

import (
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestSpellings(t *testing.T) {
	want := time.Date(2026, 2, 19, 19, 31, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-02-19T19:31:00Z", "2026-02-19 19:31", "2026/2/19 19:31:00", "2026-02-20T03:31:00.000+0800",
		"2026-02-19T14:01:00-05:30", "2026-02-19 19:31:00 UTC", "2026-02-19 11:31:00 PST", "2026-02-19 20:31:00 +01",
		"19/Feb/26 7:31 PM", "19/févr./26 7:31 PM", "19/fev/26 19:31", "19-FEB-2026 07:31 p.m.", "19.02.26 19:31 Uhr",
		"2/19/2026 7:31:00 PM", "19-02-2026 19:31", "Feb 19, 2026 7:31pm", "February 19th, 2026 at 19:31",
		"Thu, 19 Feb 2026 19:31:00 +0000", "Thu Feb 19 19:31:00 UTC 2026", "19 de febrero de 2026 19:31",
		"2026年2月19日 19:31", "2026/2/19 下午7:31", "46072.81319444", "46072,81319444", "1771529460", "1771529460000",
		"20260219193100",
	} {
		if got, err := (Style{}).Parse(text); err != nil || !got.Equal(want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	if got, _ := (Style{From1904: true}).Parse("44610.81319444"); !got.Equal(want) {
		t.Errorf("a day count from 1904: got %v", got)
	}
	if got := Lenient("19/Feb/26 12:05 AM"); got.Hour() != 0 {
		t.Errorf("12:05 AM: got %v", got)
	}
}

func TestNoDates(t *testing.T) {
	for _, text := range []string{"", "soon", "2026-02-30", "2026-13-01", "2026-02-19 25:00", "13/13/2026", "29:10.8", "42", "1.5", "2026-02", "00000101"} {
		if got, err := (Style{}).Parse(text); !errors.Is(err, ErrNotDate) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestAColumnSettlesItsOrder(t *testing.T) {
	for _, c := range []struct {
		values []string
		want   Order
		fails  bool
	}{
		{[]string{"03/04/2026", "13/04/2026"}, DayFirst, false},
		{[]string{"03/04/2026", "04/13/2026"}, MonthFirst, false},
		{[]string{"04/04/2026", "03.04.2026"}, "", false},
		{[]string{"03/04/2026"}, "", true},
		{[]string{"13/04/2026", "04/13/2026"}, "", true},
	} {
		var evidence Evidence
		for _, value := range c.values {
			evidence.See(value, Style{}, func() string { return "here" })
		}
		if got, err := evidence.Settle(""); got != c.want || (err != nil) != c.fails {
			t.Errorf("%q: got %q, %v", c.values, got, err)
		}
	}
}

func TestAnyTimeSurvivesAnySpelling(t *testing.T) {
	layouts := []struct {
		layout string
		order  Order
	}{
		{time.RFC3339, ""}, {time.RFC1123Z, ""}, {time.DateTime, ""}, {"02/Jan/06 3:04:05 PM", ""}, {"02.01.2006 15:04:05", ""},
		{"2/1/06 15:04:05", DayFirst}, {"1-2-2006 3:04:05 pm", MonthFirst}, {"06/01/02 15:04:05", YearFirst},
	}
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(946_684_800, 1_924_991_999).Draw(t, "seconds"), 0).UTC()
		spelling := rapid.SampledFrom(layouts).Draw(t, "spelling")
		if got, err := (Style{Order: spelling.order}).Parse(want.Format(spelling.layout)); err != nil || !got.Equal(want) {
			t.Fatalf("%s: got %v, %v", want.Format(spelling.layout), got, err)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("19/févr./26 7:31 p.m.")
	f.Add("2026-02-20T03:31:00.000+08:00")
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := (Style{}).Parse(text); err == nil && (got.Year() < 1 || got.Year() > 9999) {
			t.Errorf("%q: got %v, which JSON cannot hold", text, got)
		}
	})
}
