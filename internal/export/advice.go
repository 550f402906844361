package export

import (
	"fmt"
	"slices"

	"github.com/firsthop/firsthop/internal/tracker"
)

// Advice is something that would make the files teach more, with what to do about it.
type Advice struct {
	// Code names the kind, for programs.
	Code string `json:"code"`
	Text string `json:"text"`
	// Grave is set where a result may be wrong, and not merely weaker.
	Grave bool `json:"grave"`
}

// fewTickets is about where a back-test's figures stop being noise.
const fewTickets = 500

// caps lists the sizes at which tools cut an export by default. The empty name stands for any tool.
var caps = map[string][]int{"": {10_000}, "Jira": {1_000}, "GitHub": {30, 1_000}, "Bugzilla": {500}, "Zendesk": {1_000}}

var historyAdvice = map[string]string{
	"ServiceNow": "Also name an export of metric_instance (Assigned to Duration) or sys_audit.",
	"Jira":       "The REST API gives it as JSON, with expand=changelog.",
	"GitHub":     "Also name the output of: gh api --paginate repos/OWNER/REPO/issues/events",
	"Zendesk":    "Also name an export of the ticket audits.",
	"Bugzilla":   "The REST API gives it as JSON, with include_fields=_default,history,comments.",
}

func (a *Account) say(code string, grave bool, format string, values ...any) {
	a.Advice = append(a.Advice, Advice{code, fmt.Sprintf(format, values...), grave})
}

func (a *Account) advise() {
	for _, f := range a.Files {
		a.adviseOnFile(f)
	}
	if a.SharedIDs > 0 {
		a.say("shared-ids", true, "Tickets with the id of an earlier one: %d. Each is kept as a ticket of its own.", a.SharedIDs)
	}
	if a.Tickets == 0 {
		return
	}
	a.adviseOnExperts()
	switch {
	case a.Titled == 0 && a.Described == 0:
		a.say("no-text", true, `No ticket has any text. Export the title and the description, or name them with --column "title=HEADER".`)
	case a.Described == 0:
		a.say("no-description", false, "No ticket has a description. Add that column to the export: titles alone tell less.")
	}
	switch {
	case a.Dated == 0:
		a.say("no-dates", false, "No ticket has a date. Export the time of creation, so that recent work counts for more and a back-test can split by time.")
	case a.Resolved > 0 && a.Timed == 0:
		a.say("no-resolution-dates", true, "No ticket has a date of resolution, so a back-test takes each answer as known at once, and flatters. Add that column to the export.")
	}
	if a.Resolved > 0 && a.Routed == 0 {
		how := "Also name a log with a row for each assignment, if the tool has one."
		if known, found := historyAdvice[a.Files[0].Tool]; found {
			how = known
		}
		a.say("no-history", false, "There is only each ticket's last assignee, so bounces are unknown. The assignment history helps. %s", how)
	}
}

func (a *Account) adviseOnFile(f File) {
	if f.Tool != nativeTool && (slices.Contains(caps[""], f.Rows) || slices.Contains(caps[f.Tool], f.Rows)) {
		a.say("cut", true, "%s has exactly %d rows, where exports often stop. Export in slices by date and name all the files: overlaps count once.", f, f.Rows)
	}
	if !slices.Contains([]string{"", "utf-8", "utf-16", "windows-1252"}, f.Encoding) {
		a.say("encoding", true, "%s was read as %s. If its letters look wrong, name another with --encoding.", f, f.Encoding)
	}
	if f.ShortRows > 0 {
		a.say("short-rows", true, "Rows of %s with fewer cells than the header: %d. Check that the file is whole.", f, f.ShortRows)
	}
	var unknown []string
	for _, status := range f.Statuses {
		if status.Means == "" && len(unknown) < 8 {
			unknown = append(unknown, status.Value)
		}
	}
	if unknown != nil {
		a.say("unknown-status", true, "%s has statuses of unknown meaning, %q. Such a ticket is open unless it has a resolution. Say otherwise with --status %q.",
			f, unknown, unknown[0]+"=closed")
	}
}

func (a *Account) adviseOnExperts() {
	bare := 0
	for _, expert := range a.Experts {
		if tracker.IsBareID(expert.Name) {
			bare++
		}
	}
	switch {
	case a.Resolved == 0 && a.People.Tickets == 0 && a.Groups.Tickets == 0 && a.Expert != "":
		a.say("no-experts", true, `No ticket names an expert, so these can be ranked but not learned from. Export the assignee, or name it with --column "assignee=HEADER".`)
	case a.Resolved == 0:
		a.say("none-resolved", true, "No ticket is closed with an expert, so there is nothing to learn from. Export the closed tickets too.")
	case a.Resolved < fewTickets:
		a.say("few-tickets", false, "Resolved tickets: only %d. Export a longer period: below about %d, rankings are weak and a back-test is mostly noise.", a.Resolved, fewTickets)
	}
	if 2*bare > len(a.Experts) && a.Expert != "" {
		a.say("bare-ids", true, "The experts are bare ids, such as %s, and rankings will show them so. Export names: from ServiceNow as CSV or xlsx, or with sysparm_display_value=all.", a.Experts[0].Name)
	}
	if a.Unowned > a.Resolved && a.Expert == tracker.Person && a.Groups.Tickets > a.People.Tickets {
		a.say("unowned", true, "Most closed tickets name no person. Try --expert group.")
	}
}
