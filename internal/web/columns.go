package web

import (
	"cmp"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/ticket"
)

// A column's choice is empty for a guess, noColumn, or a header after headerMark.
const noColumn, headerMark = "none", "="

// checkPage shows how an upload was read, with a control for each of [export.Options].
type checkPage struct {
	*upload
	Fields    []fieldRow
	Headers   []string
	Statuses  []statusRow
	Sheets    []string
	Advice    []export.Advice
	Losses    string
	CanImport bool
}

type fieldRow struct {
	choice
	Chosen string
	// Column is the one that it was read from.
	Column export.Column
}

type statusRow struct {
	tracker.StatusValue
	Chosen ticket.Status
}

func newCheckPage(u *upload) *checkPage {
	const mostStatuses = 30
	page := &checkPage{upload: u}
	columns := map[string]export.Column{}
	for _, file := range u.Files {
		for _, c := range file.Columns {
			if c.Header != "" && !slices.Contains(page.Headers, c.Header) {
				page.Headers = append(page.Headers, c.Header)
			}
			if !file.History {
				columns[c.Field] = cmp.Or(columns[c.Field], c)
			}
		}
		for _, status := range file.Statuses {
			if len(page.Statuses) < mostStatuses && !slices.ContainsFunc(page.Statuses, func(s statusRow) bool { return s.Value == status.Value }) {
				page.Statuses = append(page.Statuses, statusRow{status, u.Options.Statuses[status.Value]})
			}
		}
		if file.Sheet != "" {
			page.Sheets = append(page.Sheets, file.Sheet)
		}
	}
	for _, field := range fieldsToShow(columns, u.Options.Columns) {
		row := fieldRow{choice: field, Column: columns[field.Value]}
		if header, chosen := u.Options.Columns[field.Value]; header != "" {
			row.Chosen = headerMark + header
		} else if chosen {
			row.Chosen = noColumn
		}
		page.Fields = append(page.Fields, row)
	}
	if a := u.Account; a != nil {
		page.Sheets, page.Losses = append(page.Sheets, a.OtherSheets...), withoutFlags(output.Losses(a))
		for _, advice := range a.Advice {
			advice.Text = withoutFlags(advice.Text)
			page.Advice = append(page.Advice, advice)
		}
	}
	return page
}

// fieldsToShow lists those that every desk has, and then any other that is read or was corrected.
func fieldsToShow(read map[string]export.Column, corrected map[string]string) []choice {
	fields := []choice{
		{"title", "Title"}, {"description", "Description"}, {"assignee", "Assignee"}, {"group", "Group"}, {"status", "Status"}, {"created", "Created"},
		{"resolved", "Resolved"}, {"id", "Id"}, {"type", "Type"}, {"reporter", "Reporter"}, {"resolution", "Resolution"}, {"fields.priority", "Priority"},
	}
	for _, name := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(read)), maps.Keys(corrected)))) {
		if name != "" && !slices.ContainsFunc(fields, func(c choice) bool { return c.Value == name }) {
			fields = append(fields, choice{name, capitalised(strings.ReplaceAll(strings.TrimPrefix(name, "fields."), "-", " "))})
		}
	}
	return fields
}

// correctColumns reads the upload again as the form says and, if asked to, imports it.
func (v *visit) correctColumns() error {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxForm)
	if err := v.r.ParseForm(); err != nil {
		return mistake("The form is damaged. Reload the page.")
	}
	held := v.setup.state().upload
	if !held.is(v.field("upload")) {
		return errUploadGone
	}
	u := *held
	if u.Options = v.exportOptions(); !reflect.DeepEqual(u.Options, held.Options) {
		u.inspect(v.ctx)
	}
	if err := v.ctx.Err(); err != nil { // a newer correction has taken its place
		return err
	}
	err := v.setup.edit(func(now *setupState) error {
		if now.job.Running {
			return errBusy
		} else if !now.upload.is(u.ID) {
			return errUploadGone
		}
		*now = setupState{upload: &u}
		return nil
	})
	if err == nil && v.checked("import") && v.canImport(&u) {
		err = v.startImport(&u)
	}
	if err != nil {
		return err
	}
	return v.redirect("/setup")
}

// canImport holds back a first import that teaches nothing, since its columns are likely misread.
func (v *visit) canImport(u *upload) bool {
	return u.Account != nil && (u.Account.Resolved > 0 || u.Account.Tickets > 0 && v.pulse().Ready)
}

func (v *visit) exportOptions() export.Options {
	o := export.Options{
		Expert: v.field("expert"), DateOrder: v.field("dates"), Encoding: v.field("encoding"), Sheet: v.exact("sheet"),
		Columns: map[string]string{}, Statuses: map[string]ticket.Status{},
	}
	for _, pair := range v.pairs("field", "column") {
		if header, named := strings.CutPrefix(pair[1], headerMark); named {
			o.Columns[pair[0]] = header
		} else if pair[1] == noColumn {
			o.Columns[pair[0]] = ""
		}
	}
	for _, pair := range v.pairs("status", "means") {
		if pair[1] != "" {
			o.Statuses[pair[0]] = ticket.Status(pair[1])
		}
	}
	return o
}

// withoutFlags turns advice that names a command's flags into advice that names this page's controls.
func withoutFlags(text string) string {
	const flag = `--(column|status|date-order|encoding|expert|sheet)(?: (?:"[^"]*"|[\w-]+=|dmy|mdy|group|windows-1252|utf-16le))?`
	controls := map[string]string{"column": "Columns", "status": "Statuses", "date-order": "Dates", "encoding": "Encoding", "expert": "Route to", "sheet": "Sheet"}
	flags := regexp.MustCompile(flag + `(?:(?: or)? ` + flag + `)*`)
	return flags.ReplaceAllStringFunc(text, func(found string) string {
		return "“" + controls[flags.FindStringSubmatch(found)[1]] + "” on this page"
	})
}
