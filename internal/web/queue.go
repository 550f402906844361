package web

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

// A page of the queue has queueRows tickets, each with its shortlist of experts.
const queueRows, shortlist = 30, 3

func (c *Console) queueRoutes() {
	c.route("GET /{$}", desk.ToRank, (*visit).home)
	c.route("GET /pulse", desk.ToView, func(v *visit) error {
		pulse, err := v.desk.Pulse(v.ctx, v.who)
		if err == nil {
			fmt.Fprint(v.w, pulse.Stamp)
		}
		return err
	})
	c.route("GET /queue", desk.ToView, (*visit).queue)
	c.route("GET /queue/ticket", desk.ToView, (*visit).ticket)
	c.route("POST /queue/{step}", desk.ToDispatch, (*visit).takeStep)
	c.route("GET /try", desk.ToRank, (*visit).try)
	c.route("POST /try", desk.ToRank, (*visit).try)
	c.route("POST /try/file", desk.ToFile, (*visit).fileTicket)
}

func (v *visit) home() error {
	switch {
	case !v.may(desk.ToView):
		return v.redirect("/try")
	case v.may(desk.ToAdminister) && v.pulse().Empty:
		return v.redirect("/setup")
	}
	return v.redirect("/queue")
}

// queueView is one tab of the queue.
type queueView struct {
	choice
	status ticket.Status
	stages []dispatch.Stage
}

func queueViews() []queueView {
	return []queueView{
		{choice{"", "Inbox"}, "", []dispatch.Stage{dispatch.Waiting, dispatch.InFallback, dispatch.Escalated}},
		{choice{"assigned", "Assigned"}, "", []dispatch.Stage{dispatch.Assigned, dispatch.Accepted}},
		{choice{"open", "Open"}, ticket.Open, nil},
		{choice{"closed", "Closed"}, ticket.Closed, nil},
		{choice{"all", "All"}, "", nil},
	}
}

type queuePage struct {
	Views                             []queueView
	View, Words, Expert, Cursor, Next string
	Rows                              []row
	// Selected is the ticket beside the list.
	Selected *ticketPage
}

// row is a ticket with what the visitor can do to it.
type row struct {
	*store.Record
	// Experts are those who could take it next.
	Experts          []dispatch.Candidate
	Acts, IsSelected bool
}

func (v *visit) newRow(r *store.Record, decision *dispatch.Decision) row {
	shown := row{Record: r, Acts: v.may(desk.ToDispatch)}
	if decision != nil && r.Status == ticket.Open {
		shown.Experts = decision.Experts[:min(len(decision.Experts), shortlist)]
	}
	return shown
}

// Declines names whom a decline rules out: the holder, or else the first suggestion.
func (r row) Declines() string {
	if r.Expert == "" && len(r.Experts) > 0 {
		return r.Experts[0].Expert
	}
	return r.Expert
}

func (v *visit) queue() error {
	v.pulse()
	page := queuePage{Views: queueViews(), View: v.field("view"), Words: v.field("q"), Expert: v.field("expert"), Cursor: v.field("cursor")}
	i := slices.IndexFunc(page.Views, func(view queueView) bool { return view.Value == page.View })
	if i < 0 {
		return mistake("The queue has no such view.")
	}
	found, err := v.desk.Queue(v.ctx, v.who, desk.Query{
		Cursor: page.Cursor, Limit: queueRows, Status: page.Views[i].status, Stages: page.Views[i].stages,
		Expert: page.Expert, Words: page.Words,
	}, shortlist)
	if err != nil {
		return err
	}
	page.Next = found.Next
	for i := range found.Tickets {
		page.Rows = append(page.Rows, v.newRow(&found.Tickets[i], found.Tickets[i].Decision))
	}
	if selected := selectRow(page.Rows, v.field("at")); selected != nil {
		selected.IsSelected = true
		if page.Selected, err = v.readTicket(selected.ID); ignore(err, desk.ErrNotFound) != nil {
			return err
		}
	}
	return v.show("queue", cmp.Or(page.Words, page.Views[i].Label), page)
}

// selectRow finds the ticket with a number or, if that has left the list, the one that followed it.
func selectRow(rows []row, at string) *row {
	number, err := strconv.ParseInt(at, 10, 64)
	for i := range rows {
		if err != nil || rows[i].Number <= number || i == len(rows)-1 {
			return &rows[i]
		}
	}
	return nil
}
