package api

import (
	"context"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
)

type ruleList struct {
	Rules []dispatch.Rule `json:"rules"`
}

func (s *server) policy() {
	route(s, endpoint{pattern: "GET /v1/policy", summary: "Read the modes, the target precision and the time-outs", right: desk.ToView},
		func(_ context.Context, who desk.Caller, _ *none) (*body[dispatch.Policy], error) {
			return reply(s.desk.Policy(who))
		})
	route(s, endpoint{pattern: "PATCH /v1/policy", summary: "Replace some of the policy's settings", right: desk.ToAdminister},
		func(ctx context.Context, who desk.Caller, in *body[map[string]any]) (*body[dispatch.Policy], error) {
			if err := s.desk.SetPolicy(ctx, who, in.Body); err != nil {
				return nil, err
			}
			return reply(s.desk.Policy(who))
		})
	s.bare(endpoint{pattern: "POST /v1/pause", summary: "Pause the whole desk", right: desk.ToDispatch}, s.desk.Pause)
	route(s, endpoint{pattern: "GET /v1/rules", summary: "List the rules", right: desk.ToView},
		func(_ context.Context, who desk.Caller, _ *none) (*body[ruleList], error) {
			rules, err := s.desk.Rules(who)
			return reply(ruleList{rules}, err)
		})
	route(s, endpoint{pattern: "PUT /v1/rules", summary: "Replace all rules", right: desk.ToDispatch},
		func(ctx context.Context, who desk.Caller, in *body[ruleList]) (*none, error) {
			return nil, s.desk.SetRules(ctx, who, in.Body.Rules)
		})
	route(s, endpoint{pattern: "POST /v1/rules", summary: "Add a rule, or replace the one of its name", right: desk.ToDispatch},
		func(ctx context.Context, who desk.Caller, in *body[dispatch.Rule]) (*none, error) {
			return nil, s.desk.SetRule(ctx, who, in.Body)
		})
	s.byName(endpoint{pattern: "DELETE /v1/rules/{name}", summary: "Delete a rule", right: desk.ToDispatch}, s.desk.DeleteRule)
}
