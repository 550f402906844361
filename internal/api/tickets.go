package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/ticket"
)

type rankInput struct {
	Top     int  `query:"top" default:"5" minimum:"0" doc:"Experts to list; 0 lists everyone who is available."`
	Explain bool `query:"explain" doc:"Give each expert's reasons. Not for the intake role."`
	Body    ticket.Ticket
}

// Paging is exported so that huma sees its fields where it is embedded.
type Paging struct {
	Cursor string `query:"cursor" doc:"The next of the page before."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
}

type listInput struct {
	Paging
	Status string   `query:"status" enum:"open,closed,cancelled"`
	Stages []string `query:"stage" enum:"waiting,assigned,accepted,fallback,escalated,done"`
	Expert string   `query:"expert" doc:"Who has the ticket, or resolved it."`
	Words  string   `query:"q" doc:"Words that must all be in the ticket."`
}

type ticketInput struct {
	ID string `path:"id"`
}

type ticketWith[T any] struct {
	ID   string `path:"id"`
	Body T
}

type fileOutput struct {
	Status int
	Body   *store.Record
}

func (s *server) tickets() {
	route(s, endpoint{pattern: "POST /v1/rank", summary: "Rank the available experts for a ticket, and store nothing", right: desk.ToRank},
		func(ctx context.Context, who desk.Caller, in *rankInput) (*body[*dispatch.Decision], error) {
			return reply(s.desk.Rank(ctx, who, in.Body.AsAsked(), firsthop.Request{Top: in.Top, Explain: in.Explain}))
		})
	route(s, endpoint{pattern: "POST /v1/tickets", summary: "Store a ticket and decide; a known id gives 200 and changes nothing", right: desk.ToFile, status: http.StatusCreated},
		func(ctx context.Context, who desk.Caller, in *body[ticket.Ticket]) (*fileOutput, error) {
			record, created, err := s.desk.File(ctx, who, in.Body)
			if created {
				return &fileOutput{http.StatusCreated, record}, err
			}
			return &fileOutput{http.StatusOK, record}, err
		})
	route(s, endpoint{pattern: "GET /v1/tickets", summary: "List and search tickets, the newest first", right: desk.ToView},
		func(ctx context.Context, who desk.Caller, in *listInput) (*body[*desk.Tickets], error) {
			query := desk.Query{Page: desk.Page(in.Paging), Status: ticket.Status(in.Status), Expert: in.Expert, Words: in.Words}
			for _, stage := range in.Stages {
				query.Stages = append(query.Stages, dispatch.Stage(stage))
			}
			return reply(s.desk.Tickets(ctx, who, query))
		})
	route(s, endpoint{pattern: "GET /v1/tickets/{id}", summary: "Read a ticket with its history and decisions", right: desk.ToView},
		func(ctx context.Context, who desk.Caller, in *ticketInput) (*body[*desk.Story], error) {
			return reply(s.desk.Ticket(ctx, who, in.ID))
		})
	route(s, endpoint{pattern: "GET /v1/tickets/{id}/why", summary: "Rank a stored ticket as things stand, with reasons", right: desk.ToView},
		func(ctx context.Context, who desk.Caller, in *ticketInput) (*body[*dispatch.Decision], error) {
			return reply(s.desk.Explain(ctx, who, in.ID, 5))
		})
	route(s, endpoint{pattern: "PATCH /v1/tickets/{id}", summary: "Edit a ticket's text or fields, and rank again", right: desk.ToFile},
		func(ctx context.Context, who desk.Caller, in *ticketWith[desk.Edit]) (*body[*store.Record], error) {
			return reply(s.desk.Edit(ctx, who, in.ID, in.Body))
		})
	s.step("assign", "Give a ticket to anyone", desk.ToDispatch, s.desk.Assign)
	s.step("accept", "Confirm that the expert is working on a ticket, which stops its time-out", desk.ToDispatch, s.desk.Accept)
	s.step("decline", "Pass a ticket on, or rule out its suggestion, and decide again", desk.ToDispatch, s.desk.Decline)
	s.step("resolve", "Close a ticket, and learn from it", desk.ToDispatch, s.desk.Resolve)
	s.step("reopen", "Open an ended ticket again", desk.ToDispatch, s.desk.Reopen)
	s.step("cancel", "End a ticket that nobody resolved", desk.ToFile, s.desk.Cancel)
}

func (s *server) step(name, summary string, right desk.Right, take func(context.Context, desk.Caller, string, dispatch.Step) (*store.Record, error)) {
	route(s, endpoint{pattern: "POST /v1/tickets/{id}/" + name, summary: summary, right: right},
		func(ctx context.Context, who desk.Caller, in *ticketWith[*dispatch.Step]) (*body[*store.Record], error) {
			return reply(take(ctx, who, in.ID, *cmp.Or(in.Body, &dispatch.Step{})))
		})
}
