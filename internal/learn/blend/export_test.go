package blend

import (
	"context"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/ticket"
)

type (
	Column = column
	Event  = event
	Query  = query
	Limits = limits
)

func (q *query) Names() []string { return q.names }

// TrainWatched trains with one more signal, which sees all that the others do.
func TrainWatched(ctx context.Context, history []ticket.Ticket, spy signal) (*Ranker, error) {
	r := newRanker()
	r.signals = append(r.signals, spy)
	r.arrange()
	return r, r.train(ctx, ticket.Sorted(history), learn.Options{})
}
