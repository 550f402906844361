// Command service measures the dispatcher from outside, over HTTP on loopback.
// docs/benchmarks.md and docs/service-storage.md have the figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"time"

	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/ticket"
)

const usage = `usage: go run ./bench/service [flags] PROOF FILE

  kill FILE    imports a history of "firsthop sample", and kills the service under traffic
  replay FILE  sends the test window through the API, and compares with backtest --live
  speed FILE   times the routes and pages of the desk that -desk names, which it changes, with FILE's tickets
  setup FILE   times the console's way from a history to a model, on an empty desk
  soak FILE    imports a history, and watches memory through -minutes of mixed load and retraining

`

var (
	binary = flag.String("firsthop", "./firsthop", "the program")
	where  = flag.String("desk", "", "--data=FOLDER or --database=URL (default: a temporary folder)")
	peer   = flag.String("peer", "", "a command, as a JSON list, that serves /v1/rank to compare with")
	rounds = flag.Int("rounds", 100, "how often to kill")
	length = flag.Duration("for", 10*time.Second, "how long each load lasts; 0 leaves them out")
	jobs   = flag.Bool("jobs", false, "also time a retraining")
	each   = flag.Bool("each", false, "also give each address its own line")
)

func main() {
	flag.Usage = func() { fmt.Fprint(os.Stderr, usage); flag.PrintDefaults() }
	flag.Parse()
	proof := map[string]func(context.Context, string) error{"kill": kill, "replay": replay, "speed": speed, "setup": setup, "soak": soak}[flag.Arg(0)]
	if proof == nil || flag.NArg() != 2 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(proof); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(proof func(context.Context, string) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	folder, err := os.MkdirTemp("", "firsthop-bench")
	if err != nil {
		return err
	}
	if *where == "" {
		*where = "--data=" + folder
	}
	return errors.Join(proof(ctx, flag.Arg(1)), os.RemoveAll(folder))
}

func serve(ctx context.Context) (*servicetest.Service, error) {
	return servicetest.Start(ctx, *binary, "serve", *where)
}

func importFile(ctx context.Context, path string) error {
	if output, err := exec.CommandContext(ctx, *binary, "import", path, *where).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func read(ctx context.Context, path string) ([]ticket.Ticket, error) {
	history, err := export.Read(ctx, []string{path}, export.Options{})
	if err != nil {
		return nil, err
	}
	return history.Tickets, nil
}

func kill(ctx context.Context, path string) error {
	if err := importFile(ctx, path); err != nil {
		return err
	}
	tickets, assignments, err := servicetest.KillRounds(ctx, *rounds, *binary, "serve", *where)
	if err == nil {
		fmt.Printf("%d kills: %d acknowledged tickets, %d automatic assignments; none lost, none twice\n", *rounds, tickets, assignments)
	}
	return err
}
