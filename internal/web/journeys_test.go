package web_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
)

// oddExport has a column and a status that nothing could guess.
func oddExport(count int) string {
	var csv strings.Builder
	csv.WriteString("Number;Subject;Wizard;State;Opened;Resolved\n")
	for _, t := range history(count) {
		fmt.Fprintf(&csv, "%s;%s;%s;Zapped;%s;%s\n", t.ID, t.Title, t.Resolver, t.Created.Format(time.DateTime), t.Resolved.Format(time.DateTime))
	}
	fmt.Fprintf(&csv, "N1;the printer jams again;;Open;%s;\n", time.Now().UTC().Format(time.DateTime))
	return csv.String()
}

func TestFirstRun(t *testing.T) {
	t.Parallel()
	b := serve(t, config.Console{}).browseAs(desk.Admin)
	b.see("h2", "Teach firsthop who resolves what")
	b.upload("notes.txt", "Dear all,\n")
	b.see("#check", "notes.txt")
	b.see("#import:disabled", "Import")
	b.click(`[formaction="/setup/discard"]`)

	b.upload("tickets.csv", oddExport(600))
	b.see("#read-tickets", "601")
	b.see(".note", "No ticket names an expert")
	b.see(".note", "“Columns” on this page")
	b.see("#import:disabled", "Import")
	b.choose("#column-assignee", "=Wizard")
	b.see(".columns td", "ana")
	b.choose("#means-0", "closed")
	b.until(`!document.body.textContent.includes("unknown meaning")`)
	b.see("#read-resolved", "600")
	b.click("#import")

	b.see("#imported", "Stored 601 new tickets")
	b.see(".verdict", "Switch it on")
	b.see("figcaption", "Right expert")
	b.write("#precision", strings.Repeat(kb.ArrowRight, 10))
	b.see("#target", "90%")
	b.until(`parseInt(document.querySelector("#assigns").textContent.replace(">", "")) > 50`)
	b.click("#set-precision")
	b.see(".row", "the printer jams again")
	b.see(".row .chip:first-of-type", "bo")
	if policy := must.Get(b.Policy(admin)); policy.Precision != 0.9 || policy.Mode != dispatch.ModeSuggest {
		t.Errorf("the policy is %+v", policy)
	}
}

func TestQueueFromArrivalToResolution(t *testing.T) {
	t.Parallel()
	b := trained(t).browseAs(desk.Dispatcher)
	b.see("h2", "Nothing is waiting")
	b.file("T1", "my VPN tunnel drops")
	b.file("T2", "the printer jams")
	b.file("T3", "database backup fails")
	b.until(`document.querySelectorAll(".row").length == 3 && document.querySelectorAll(".row .chip").length == 9`)
	b.until(`Date.now() - selectionMoved > 1000`)

	b.shortcut("jj")
	b.see("#pane mark", "tunnel")
	b.see("#pane .similar", "mended it")
	b.shortcut("d")
	b.see("#pane .timeline", "Declined for ana")
	b.until(`!document.querySelector(".row.selected .chip[value=ana]")`)
	b.shortcut("a")
	b.until(`document.activeElement.id == "other"`)
	b.press("anna\r")
	b.see(".problem", "Nobody is named “anna”")
	b.press(strings.Repeat(kb.Backspace, 4) + "CY\r")
	b.see(".toast", "T1 assigned to cy")
	b.see(".row.selected", "the printer jams")
	b.shortcut("1")
	b.see(".toast", "T2 assigned to bo")
	b.click(".row .chip")
	b.see("h2", "Nothing is waiting")

	b.shortcut("ga")
	b.see(".row", "my VPN tunnel drops")
	b.shortcut("/vpn")
	b.until(`document.querySelectorAll(".row").length == 1`)
	b.write("#note", "renewed the certificate"+kb.Escape+"r")
	b.see(".toast", "T1 resolved by cy")
	b.see("h2", "Nothing matches")
	if story := b.story("T1"); story.Resolver != "cy" || story.Resolution != "renewed the certificate" || b.story("T3").Expert != "cy" {
		t.Errorf("T1 is %+v", story.Ticket)
	}

	b.open("/queue/ticket?id=T1")
	steps := evaluate[[]string](b, `[...document.querySelectorAll(".timeline li > p:first-child")].map(p => (p.firstChild.data + p.children[0].textContent).trim())`)
	if want := []string{"Filed", "Declined for ana", "Assigned to cy", "Resolved by cy"}; !reflect.DeepEqual(steps, want) {
		t.Errorf("the timeline is %q, want %q", steps, want)
	}
	b.open("/performance")
	b.see("p", "the dispatcher was right on 1, firsthop on 0")

	b.do(chromedp.EmulateViewport(360, 740))
	b.open("/queue?view=assigned")
	b.click(".row .title")
	b.click(`#pane [data-key="r"]`)
	b.see(".toast", "T3 resolved by cy")
	b.click(".toast button")
	b.see("#pane .with", "cy")
}

func TestRosterChange(t *testing.T) {
	t.Parallel()
	b := trained(t).browseAs(desk.Dispatcher)
	b.open("/experts/team")
	b.write("#name", "Network")
	b.write("[name=add]", "ana\r")
	b.see(".toast", "Team Network saved")

	b.open("/experts")
	b.click(`a[href$="name=ana"]`)
	b.see(".words", "vpn")
	day := func(days int) string { return time.Now().AddDate(0, 0, days).Format(time.DateOnly) }
	b.choose("[name=absent-from]", day(2))
	b.choose("[name=absent-to]", day(-2))
	b.write("#cap", "7\r")
	b.see(".problem", "An absence runs")
	b.choose("[name=absent-from]", day(-2))
	b.choose("[name=absent-to]", day(2))
	b.choose("[name=shift-from-0]", "09:00")
	b.choose("[name=shift-to-0]", "17:30")
	b.click("#save")
	b.see(".bar .tag", "Absent")

	b.open("/experts/person")
	b.write("#name", "Lopez, Nia")
	b.click("[name=team]")
	b.write("#like", "Ana\r")
	b.see(".toast", "Lopez, Nia saved")
	want := dispatch.Roster{
		Teams: []dispatch.Team{{Name: "Network", Members: []string{"ana", "Lopez, Nia"}}},
		People: []dispatch.Person{{
			Name: "ana", MaxOpen: 7, Absences: []dispatch.Absence{{From: day(-2), To: day(2)}},
			Shifts: []dispatch.Shift{{Days: []string{"mon", "tue", "wed", "thu", "fri"}, From: "09:00", To: "17:30"}},
		}, {Name: "Lopez, Nia", Like: "ana"}},
	}
	if got := must.Get(b.Roster(admin)); !reflect.DeepEqual(got, want) {
		t.Errorf("the roster is %+v, want %+v", got, want)
	}

	b.open("/try")
	b.write("#text", "toner")
	b.see(".candidates > li:first-child", "bo")
	b.press(strings.Repeat(kb.Backspace, 5) + "VPN tunnel drops")
	b.see(".candidates > li:first-child", "Lopez, Nia")
	b.see(".skipped", "who is absent")
	b.click("#pause")
	b.see(".banner", "Dispatching is paused")
}
