package web_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/testenv"
	"github.com/firsthop/firsthop/ticket"
)

// markup would leave an element behind, whether it stood in text, an attribute or a text area.
const markup = `"'><img src=x onerror=alert(1)><blink>`

// marked gives a desk where all that a user can write holds markup, and the pages that show it.
func marked(t *testing.T) (s *site, pages []string) {
	ctx, tickets := t.Context(), history(120)
	m := func(text string) string { return text + markup + "</textarea></title><script>alert(2)</script>" }
	for i := range tickets {
		k := &tickets[i]
		k.ID, k.Title, k.Description, k.Type, k.Reporter = m(k.ID), m(k.Title), m(k.Title), m(k.Title[:3]), m("kim")
		k.Resolver, k.Resolution, k.Fields = m(k.Resolver), m("mended"), map[string]string{m("site"): m("Lyon")}
		for hop := range k.Route {
			k.Route[hop].Expert, k.Route[hop].Note = m(k.Route[hop].Expert), m("note")
		}
	}
	s = serve(t, config.Console{}).learn(tickets)
	who := desk.Operator(m("root"))
	must.Do(t, s.SetTeam(ctx, who, dispatch.Team{Name: m("team"), Members: []string{m("hana")}, Confidential: true}))
	must.Do(t, s.SetPerson(ctx, who, dispatch.Person{Name: m("bo"), Aliases: []string{m("bob")}, Skills: []string{m("skill")}, Like: m("ana"), Left: true}))
	must.Do(t, s.SetRule(ctx, who, dispatch.Rule{Name: m("rule"), Words: []string{m("word")}, Type: m("type"), Fields: tickets[0].Fields, Pin: m("cy"), Exclude: []string{m("bo")}}))
	must.Get(s.CreateToken(ctx, who, desk.Caller{Name: m("token"), Role: desk.Viewer, Teams: []string{m("team")}}))
	for i, k := range tickets[:4] {
		id := m(string(rune('A' + i)))
		_, _, err := s.File(ctx, who, ticket.Ticket{ID: id, Title: k.Title, Description: k.Description, Fields: k.Fields, Created: time.Now().Add(-time.Hour)})
		must.Do(t, err)
		if i%2 == 0 {
			must.Get(s.Assign(ctx, who, id, dispatch.Step{Expert: m("hana"), Note: m("note"), At: time.Now().Add(-time.Minute)}))
		}
	}
	must.Get(s.Resolve(ctx, who, m("A"), dispatch.Step{Note: m("resolution")}))
	must.Do(t, s.Train(ctx, who, nil, nil))
	must.Do(t, s.Backtest(ctx, who, nil))
	q := func(text string) string { return url.QueryEscape(m(text)) }
	return s, []string{
		"/queue?view=open", "/queue?q=" + q("x") + "&expert=" + q("x"), "/queue/ticket?id=" + q("A"), "/queue/ticket?id=" + q("B"), "/queue/ticket?id=" + q("none"),
		"/try?text=" + q("printer") + "&type=" + q("x"), "/experts?all=on", "/experts/topics", "/experts/person?name=" + q("bo"), "/experts/teams",
		"/experts/team?name=" + q("team"), "/performance", "/settings", "/settings/rules?edit=" + q("rule"), "/settings/tokens", "/settings/audit",
	}
}

func (b browser) uploadMarkup() {
	b.open("/setup")
	b.upload(markup+".csv", "Title,Assignee,Status,<blink>\n<blink>,<blink>,<blink>,<blink>\n")
}

func TestMarkupStaysText(t *testing.T) {
	t.Parallel()
	s, pages := marked(t)
	b := s.browseAs(desk.Admin)
	isText := func() {
		t.Helper()
		b.until(`document.body.textContent.includes("<blink>") || [...document.querySelectorAll("input")].some(e => e.value.includes("<blink>"))`)
		if found := evaluate[int](b, `document.querySelectorAll("blink, [onerror], script:not([src])").length`); found > 0 {
			t.Errorf("%s holds a user's markup as elements", evaluate[string](b, "location.href"))
		}
	}
	for _, page := range pages {
		b.open(page)
		isText()
	}
	b.uploadMarkup()
	b.see("#check", markup[1:]+".csv") // a browser escapes the quote
	isText()
	b.open("/queue")
	b.write("#other", markup+"\r")
	b.see(".problem", markup)
	b.until(`document.querySelector("#names option").value.includes("<blink>")`)
	isText()
	b.click(`#pane [data-key="1"]`)
	b.see(".toast", markup)
	isText()
}

func TestAccessibility(t *testing.T) {
	t.Parallel()
	testenv.Variable(t, "FIRSTHOP_TEST_AXE", "the path of axe-core's axe.min.js")
	s, pages := marked(t)
	b := s.browseAs(desk.Admin)
	must.Do(t, s.Pause(t.Context(), admin))
	for _, page := range append(pages, "/performance/backtest", "/performance/models", "/settings/connections", "/setup") {
		b.open(page)
		b.until(`!document.querySelector("[data-working]")`)
		b.audit()
	}
	b.uploadMarkup()
	b.audit()
	b.click("#signout")
	b.see("h1", "Sign in")
	b.audit()
}
