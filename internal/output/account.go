package output

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/export"
)

const listed = 10 // experts or statuses

// Account writes all that was understood of a set of files.
func Account(w io.Writer, a *export.Account) error {
	for _, file := range a.Files {
		if err := File(w, file); err != nil {
			return err
		}
	}
	rows := [][]string{{"Tickets", Number(a.Tickets) + ": " + states(a)}}
	add := func(wanted bool, name, format string, values ...any) {
		if wanted {
			rows = append(rows, []string{name, fmt.Sprintf(format, values...)})
		}
	}
	add(a.OtherSheets != nil, "Other sheets", "%s: no tickets found there; --sheet reads one", strings.Join(a.OtherSheets, ", "))
	add(a.Merged > 0, "Merged", "%s with another state of the same ticket", Count(a.Merged, "row"))
	add(a.Expert != "", "Routing to", "%s", routing(a))
	add(a.Expert != "", "People", "%s assigned, to %s", Count(a.People.Tickets, "ticket"), Count(a.People.Distinct, "assignee"))
	add(a.Groups.Tickets > 0, "Groups", "%s assigned, to %s", Count(a.Groups.Tickets, "ticket"), Count(a.Groups.Distinct, "group"))
	var busiest []string
	for _, expert := range a.Experts[:min(len(a.Experts), listed/2)] {
		busiest = append(busiest, fmt.Sprintf("%s (%s)", expert.Name, Number(expert.Resolved)))
	}
	add(a.Resolved > 0, "Experts", "%s with a resolution; the busiest: %s", Number(len(a.Experts)), strings.Join(busiest, ", "))
	add(a.Dated > 0, "Dates", "%s, on %s", period(a), Count(a.Dated, "ticket"))
	add(a.Routed > 0 && a.Resolved > 0, "Bounced", "%s of the resolved (%s)", Number(a.Bounced), Percent(float64(a.Bounced)/float64(a.Resolved)))
	if err := Table(w, rows); err != nil {
		return err
	}
	var advice strings.Builder
	for _, one := range a.Advice {
		fmt.Fprintf(&advice, "\n- %s", Line(one.Text))
	}
	if advice.Len() == 0 {
		return nil
	}
	_, err := fmt.Fprintf(w, "\nWhat would help:%s\n", &advice)
	return err
}

// File writes how one file's columns and rows were read.
func File(w io.Writer, f export.File) error {
	facts := []string{strings.TrimSpace(f.Tool + " " + f.Format)}
	add := func(wanted bool, format string, value any) {
		if wanted {
			facts = append(facts, fmt.Sprintf(format, value))
		}
	}
	add(f.Encoding != "", "%s", f.Encoding)
	add(f.Separator != "", "separated by %q", f.Separator)
	add(f.HeaderRow > 1, "header on row %d", f.HeaderRow)
	add(f.DateOrder != "", "dates as %s", f.DateOrder)
	add(!f.History, "%s", Count(f.Rows, "row"))
	add(f.History, "%s", Count(f.Rows, "event"))
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n\n", Line(f.String()), strings.Join(facts, ", "))

	rows, unused := [][]string{{"", "column", "read as", "filled", "example"}}, []string{}
	for _, c := range f.Columns {
		switch {
		case c.Field != "":
			if !slices.ContainsFunc(rows, func(row []string) bool { return row[1] == c.Header && row[2] == c.Field }) {
				rows = append(rows, []string{"", c.Header, c.Field, Number(c.Filled), Excerpt(c.Example, 40)})
			}
		case c.Filled > 0 && c.Header != "" && !slices.Contains(unused, c.Header):
			unused = append(unused, c.Header)
		}
	}
	if len(rows) > 1 {
		if err := Table(&text, rows, 3); err != nil {
			return err
		}
		text.WriteString("\n")
	}
	var statuses []string
	for _, s := range f.Statuses[:min(len(f.Statuses), listed)] {
		statuses = append(statuses, fmt.Sprintf("%s = %s (%s)", s.Value, cmp.Or(string(s.Means), "unknown"), Number(s.Rows)))
	}
	for _, list := range []struct {
		name  string
		items []string
	}{{"Not used", unused}, {"Statuses", statuses}, {"Skipped", skips(f.Skipped)}} {
		if len(list.items) > 0 {
			fmt.Fprintf(&text, "  %s: %s\n\n", list.name, Line(strings.Join(list.items, ", ")))
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// ShortAccount is [Account] in a few lines, with only the advice that bears on whether a result is right.
func ShortAccount(a *export.Account) string {
	text := "Read " + Count(a.Tickets, "ticket") + ": " + states(a)
	if a.Dated > 0 {
		text += "; " + period(a)
	}
	text += ".\n"
	if a.Expert != "" {
		text += fmt.Sprintf("Routing to %s. %s\n", routing(a), mainColumns(a))
	}
	var notes strings.Builder
	for _, advice := range a.Advice {
		if advice.Grave {
			fmt.Fprintf(&notes, "Note: %s\n", Line(advice.Text))
		}
	}
	return text + Losses(a) + notes.String()
}

// Losses tells of the rows and sheets that held something, and did not become tickets of their own.
func Losses(a *export.Account) (text string) {
	for _, f := range a.Files {
		if lost := slices.DeleteFunc(slices.Clone(f.Skipped), export.Skip.IsEmpty); len(lost) > 0 {
			text += Line(fmt.Sprintf("Skipped in %s: %s.", f, strings.Join(skips(lost), ", "))) + "\n"
		}
	}
	if a.OtherSheets != nil {
		text += fmt.Sprintf("Skipped the sheets %q, which hold no tickets; --sheet reads one.\n", a.OtherSheets)
	}
	if a.Merged > 0 {
		text += fmt.Sprintf("Merged %s with another state of the same ticket.\n", Count(a.Merged, "row"))
	}
	return text
}

func skips(skipped []export.Skip) (texts []string) {
	for _, s := range skipped {
		texts = append(texts, fmt.Sprintf("%s (%s; first at %s)", Count(s.Rows, "row"), s.Reason, s.First))
	}
	return texts
}

func states(a *export.Account) string {
	text := fmt.Sprintf("%s resolved by %s, %s open", Number(a.Resolved), Count(len(a.Experts), "expert"), Number(a.Open))
	if a.Cancelled > 0 {
		text += fmt.Sprintf(", %s cancelled", Number(a.Cancelled))
	}
	if a.Unowned > 0 {
		text += fmt.Sprintf(", %s closed without an expert", Number(a.Unowned))
	}
	return text
}

func period(a *export.Account) string {
	return a.First.Format(time.DateOnly) + " to " + a.Last.Format(time.DateOnly)
}

func routing(a *export.Account) string {
	switch {
	case a.Expert == "group" && a.People.Tickets > 0:
		return "groups (--expert person routes to people)"
	case a.Expert == "group":
		return "groups"
	case a.Groups.Tickets > 0:
		return "people (--expert group routes to groups)"
	}
	return "people"
}

// mainColumns names the columns that matter most, from the first file that has any.
func mainColumns(a *export.Account) string {
	wanted := []string{"title", "description", "type", "created", "route", "assignee", "resolver", "closer"}
	if a.Expert == "group" {
		wanted = append(wanted[:5], "group")
	}
	var pairs []string
	for _, f := range a.Files {
		for _, field := range wanted {
			if i := slices.IndexFunc(f.Columns, func(c export.Column) bool { return c.Field == field }); i >= 0 {
				pairs = append(pairs, field+"="+f.Columns[i].Header)
			}
		}
		if len(pairs) > 1 {
			break
		}
		pairs = nil
	}
	return Line(fmt.Sprintf(`Columns: %s; "firsthop inspect" shows all.`, cmp.Or(strings.Join(pairs, ", "), "none of the usual")))
}
