package report_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/backtest/report"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/internal/testenv"
	"github.com/firsthop/firsthop/ticket"
)

func page(t *testing.T, source string, history []ticket.Ticket, plan backtest.Plan) string {
	t.Helper()
	study, err := backtest.Run(t.Context(), history, plan)
	if err != nil {
		t.Fatal(err)
	}
	var html strings.Builder
	if err := report.Page(&html, source, study.Analyse()); err != nil {
		t.Fatal(err)
	}
	if fault := regexp.MustCompile(`NaN|Inf\b|ZgotmplZ|%!|src=|href=|url\(|@import`).FindString(html.String()); fault != "" {
		t.Errorf("the page holds %q", fault)
	}
	return html.String()
}

func expect(t *testing.T, html string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(html, part) {
			t.Errorf("the page lacks %q", part)
		}
	}
}

func TestFullHistory(t *testing.T) {
	expect(t, page(t, "desk.csv", sample.History(sample.Options{Tickets: 1200, Experts: 4}), backtest.Plan{}),
		"back-test of desk.csv", "These tickets are made up", "Switch it on", "so the threshold held", "After a bounce",
		`"Precision against share assigned"`, `"Calibration"`, `"Accuracy over time"`, "All dispatched tickets",
		"The first line apart", "By type of ticket", "The commonest confusions", "The mistakes it was surest of")
}

func TestBareHistoryOfOneExpert(t *testing.T) {
	var history []ticket.Ticket
	for _, made := range sample.History(sample.Options{Tickets: 20}) {
		history = append(history, ticket.Ticket{ID: made.Created.String(), Resolver: "ana"})
	}
	expect(t, page(t, "bare", history, backtest.Plan{}), "Too early to say", "<b>Unknown.</b>", "no dates")
}

func TestSweepIsDrawn(t *testing.T) {
	html := page(t, "sweep", sample.History(sample.Options{Tickets: 60, Experts: 4}), backtest.Plan{
		Rankers: []string{"cnn-att"}, Vectors: []string{"tfidf"}, Blocks: 1,
		Options: firsthop.Options{Params: map[string]float64{"epochs": 1}},
		Sweep:   []backtest.Axis{{Name: "n", Values: []float64{5, 10}}, {Name: "m", Values: []float64{8, 16}}},
	})
	expect(t, html, `"p@1 by n"`, `"MSTR by m"`, `class="line1">cnn-att tfidf m=16<`)
}

func TestHostileTextStaysTextInABrowser(t *testing.T) {
	const hostile = `</title></td>"'><marquee>{{.}}`
	history := sample.History(sample.Options{Tickets: 600, Experts: 4})
	for i := range history {
		made := &history[i]
		made.ID, made.Title, made.Type = hostile+made.ID, hostile+made.Title, hostile+made.Type
		if made.Resolver != "" {
			made.Resolver = hostile + made.Resolver
		}
		for j := range made.Route {
			made.Route[j].Expert = hostile + made.Route[j].Expert
		}
	}
	html := page(t, hostile, history, backtest.Plan{})
	if strings.Contains(html, "<marquee") {
		t.Fatal("the text became markup")
	}

	folder := t.TempDir()
	path := filepath.Join(folder, "report.html")
	if err := os.WriteFile(path, []byte(html), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + folder, "--dump-dom", "file://" + path,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root without it
	}
	dom, err := exec.CommandContext(t.Context(), testenv.Program(t, "chromium", "google-chrome"), flags...).Output()
	if err != nil {
		t.Fatal(err)
	}
	expect(t, string(dom), `<th scope="row">&lt;/title&gt;&lt;/td&gt;"'&gt;&lt;marquee&gt;{{.}}`, "<polyline", "</footer>")
}
