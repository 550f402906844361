package api

import (
	"context"
	"net/http"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
)

type expertList struct {
	Experts []desk.Expert `json:"experts"`
}

type forgetting struct {
	Name string `path:"name"`
	Yes  bool   `query:"yes" doc:"Also takes a name that is no expert, reporter or roster entry."`
}

type namedWith[T any] struct {
	Name string `path:"name"`
	Body T
}

type rotaInput struct {
	Name    string `path:"name"`
	RawBody []byte `contentType:"text/calendar"`
}

func (s *server) roster() {
	route(s, endpoint{pattern: "GET /v1/experts", summary: "List the experts with their profiles, load and availability", right: desk.ToView},
		func(ctx context.Context, who desk.Caller, _ *none) (*body[expertList], error) {
			experts, err := s.desk.Experts(ctx, who)
			return reply(expertList{experts}, err)
		})
	route(s, endpoint{pattern: "PUT /v1/experts/{name}", summary: "Set what the roster says of someone", right: desk.ToDispatch},
		func(ctx context.Context, who desk.Caller, in *namedWith[dispatch.Person]) (*none, error) {
			in.Body.Name = in.Name
			return nil, s.desk.SetPerson(ctx, who, in.Body)
		})
	s.byName(endpoint{pattern: "DELETE /v1/experts/{name}", summary: "Delete someone's roster entry", right: desk.ToDispatch}, s.desk.DeletePerson)
	route(s, endpoint{pattern: "POST /v1/experts/{name}/forget", summary: "Start to remove a person from tickets, decisions and models", right: desk.ToAdminister, status: http.StatusAccepted},
		func(ctx context.Context, who desk.Caller, in *forgetting) (*none, error) {
			return nil, s.desk.Forget(ctx, who, in.Name, in.Yes)
		})
	route(s, endpoint{pattern: "GET /v1/roster", summary: "Read the roster", right: desk.ToView},
		func(_ context.Context, who desk.Caller, _ *none) (*body[dispatch.Roster], error) {
			return reply(s.desk.Roster(who))
		})
	route(s, endpoint{pattern: "PUT /v1/roster", summary: "Replace the roster", right: desk.ToDispatch, maxBody: maxLargeBody},
		func(ctx context.Context, who desk.Caller, in *body[dispatch.Roster]) (*none, error) {
			return nil, s.desk.SetRoster(ctx, who, in.Body)
		})
	route(s, endpoint{pattern: "PUT /v1/teams/{name}", summary: "Set a team", right: desk.ToDispatch, maxBody: maxLargeBody},
		func(ctx context.Context, who desk.Caller, in *namedWith[dispatch.Team]) (*none, error) {
			in.Body.Name = in.Name
			return nil, s.desk.SetTeam(ctx, who, in.Body)
		})
	s.byName(endpoint{pattern: "DELETE /v1/teams/{name}", summary: "Delete a team", right: desk.ToDispatch}, s.desk.DeleteTeam)
	route(s, endpoint{pattern: "PUT /v1/teams/{name}/rota", summary: "Set who is on call, from an iCalendar file", right: desk.ToDispatch, maxBody: maxLargeBody},
		func(ctx context.Context, who desk.Caller, in *rotaInput) (*none, error) {
			return nil, s.desk.SetRota(ctx, who, in.Name, string(in.RawBody))
		})
	s.byName(endpoint{pattern: "DELETE /v1/teams/{name}/rota", summary: "Take a team's rota away", right: desk.ToDispatch}, s.desk.DeleteRota)
}

// byName adds a route that takes a name, and answers with no body.
func (s *server) byName(e endpoint, do func(context.Context, desk.Caller, string) error) {
	route(s, e, func(ctx context.Context, who desk.Caller, in *named) (*none, error) {
		return nil, do(ctx, who, in.Name)
	})
}

// bare adds a route that takes nothing, and answers with no body.
func (s *server) bare(e endpoint, do func(context.Context, desk.Caller) error) {
	route(s, e, func(ctx context.Context, who desk.Caller, _ *none) (*none, error) { return nil, do(ctx, who) })
}
