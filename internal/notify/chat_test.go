package notify_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/firsthop/firsthop/internal/notify"
)

// marked gives the texts of a payload in which the service reads markup, and those in which it does not.
func marked(node gjson.Result) (markup, plain string) {
	node.ForEach(func(key, value gjson.Result) bool {
		switch kind := node.Get("type").Str; {
		case value.Type == gjson.JSON:
			m, p := marked(value)
			markup, plain = markup+m, plain+p
		case key.Str == "text" && (kind == "plain_text" || kind == "TextRun"):
			plain += value.Str
		default:
			markup += value.Str + " "
		}
		return true
	})
	return markup, plain
}

func TestTicketTextCannotMentionLinkOrFormat(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"<!channel>", "<@U1>", "<https://x.test|here>", "*bold*", "[a](https://x.test)", "<at>All</at>", "{{DATE(2026-03-01T09:00:00Z)}}", "\n", "\u202e", "é", strings.Repeat("long ", 900),
	})
	for name, format := range map[string]notify.Format{"slack": notify.Slack, "teams": notify.Teams} {
		render := func(text string) (markup, plain string) {
			m := notify.Message{Event: notify.Assigned, Ticket: "T" + text, Title: text, Expert: text, Reason: text, Probability: 0.9, Link: "https://desk.test/tickets/1"}
			body, err := json.Marshal(format(m, "U42"))
			if err != nil {
				t.Fatal(err)
			}
			return marked(gjson.ParseBytes(body))
		}
		fixed, shown := render("word")
		if !strings.Contains(fixed, "U42") || !strings.Contains(fixed, "https://desk.test/tickets/1") || !strings.Contains(shown, "Assigned to word") {
			t.Errorf("%s gives %s and %s", name, fixed, shown)
		}
		rapid.Check(t, func(t *rapid.T) {
			markup, plain := render(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
			if markup != fixed || strings.ContainsAny(plain, "<>{\u202e") || len([]rune(plain)) > 3000 {
				t.Fatalf("%s gives %s and %s", name, markup, plain)
			}
		})
	}
}
