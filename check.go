package firsthop

import (
	"context"
	"errors"

	"github.com/firsthop/firsthop/ticket"
)

// Check returns the [ErrOption] that [Train] would, without a history and without the wait.
func Check(options Options) error {
	// Every ranker checks its options before it looks at the context.
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	options.Progress = nil
	if _, err := Train(ctx, []ticket.Ticket{{Title: "check", Resolver: "check"}}, options); errors.Is(err, ErrOption) {
		return err
	}
	return nil
}
