package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/servicetest"
)

func storm(ctx context.Context, path string) error {
	const alerts, groups = 10_000, 20
	if err := importFile(ctx, path); err != nil {
		return err
	}
	s, err := serve(ctx)
	if err != nil {
		return err
	}
	defer s.Kill()
	for _, perRequest := range []int{alerts / groups, 25, 1} {
		name, began := fmt.Sprintf("storm%dof", perRequest), time.Now()
		slowest, err := servicetest.Storm(ctx, s, name, alerts, groups, perRequest)
		took := time.Since(began)
		var page desk.Tickets
		if err = errors.Join(err, s.Call(ctx, "GET /v1/tickets?limit=1000&q=alert+node+critical", nil, &page)); err != nil {
			return err
		}
		fmt.Printf("%3d alerts a request: %v in all, the slowest reply %v; %d tickets of alerts so far\n",
			perRequest, took.Round(time.Millisecond), slowest.Round(time.Millisecond), len(page.Tickets))
	}
	return nil
}
