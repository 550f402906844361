package api

import (
	"context"
	"net/http"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/store"
)

type modelInput struct {
	ID int64 `path:"id"`
}

func (s *server) models() {
	route(s, endpoint{pattern: "GET /v1/models", summary: "List the model versions, and what training is doing", right: desk.ToView},
		func(ctx context.Context, who desk.Caller, _ *none) (*body[*desk.Models], error) {
			return reply(s.desk.Models(ctx, who))
		})
	route(s, endpoint{pattern: "POST /v1/models", summary: "Start to train a model, which takes over if it is no worse", right: desk.ToAdminister, status: http.StatusAccepted},
		func(ctx context.Context, who desk.Caller, in *body[*store.Recipe]) (*none, error) {
			return nil, s.desk.Retrain(ctx, who, in.Body)
		})
	route(s, endpoint{pattern: "POST /v1/models/{id}/promote", summary: "Make a version the active one", right: desk.ToAdminister},
		func(ctx context.Context, who desk.Caller, in *modelInput) (*none, error) {
			return nil, s.desk.Promote(ctx, who, in.ID)
		})
	s.bare(endpoint{pattern: "POST /v1/models/rollback", summary: "Return to the model that the active one replaced", right: desk.ToAdminister}, s.desk.Rollback)
}
