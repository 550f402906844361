package api

import (
	"context"
	"net/http"

	"github.com/firsthop/firsthop/internal/desk"
)

type tokenList struct {
	Tokens []desk.Token `json:"tokens"`
}

type newToken struct {
	desk.Caller
	Secret string `json:"token" doc:"It is shown only this once."`
}

func (s *server) access() {
	route(s, endpoint{pattern: "GET /v1/tokens", summary: "List the tokens, without their secrets", right: desk.ToAdminister},
		func(_ context.Context, who desk.Caller, _ *none) (*body[tokenList], error) {
			tokens, err := s.desk.Tokens(who)
			return reply(tokenList{tokens}, err)
		})
	route(s, endpoint{pattern: "POST /v1/tokens", summary: "Create a token", right: desk.ToAdminister, status: http.StatusCreated},
		func(ctx context.Context, who desk.Caller, in *body[desk.Caller]) (*body[newToken], error) {
			secret, err := s.desk.CreateToken(ctx, who, in.Body)
			return reply(newToken{in.Body, secret}, err)
		})
	s.byName(endpoint{pattern: "DELETE /v1/tokens/{name}", summary: "Revoke a token", right: desk.ToAdminister}, s.desk.RevokeToken)
	route(s, endpoint{pattern: "GET /v1/audit", summary: "List changes to settings, tokens and models, the newest first", right: desk.ToAdminister},
		func(ctx context.Context, who desk.Caller, in *Paging) (*body[*desk.AuditLog], error) {
			return reply(s.desk.AuditLog(ctx, who, desk.Page(*in)))
		})
}
