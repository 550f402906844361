// Command service measures the dispatcher from outside, over HTTP on loopback.
// docs/service-storage.md has the figures, and the calls that gave them.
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
  peer FILE    compares /v1/rank with the svm peer behind FastAPI
  load FILE    sends FILE's tickets to the desk that -desk names, which it changes
  storm FILE   imports a history, and fires 10,000 alerts in 20 groups at it, in three ways
  console FILE times each page of the console on the desk that -desk names, and searches for FILE's words

`

var (
	binary = flag.String("firsthop", "./firsthop", "the program")
	where  = flag.String("desk", "", "--data=FOLDER or --database=URL (default: a temporary folder)")
	python = flag.String("python", "python3", "a Python with scikit-learn, fastapi and uvicorn[standard]")
	rounds = flag.Int("rounds", 100, "how often to kill")
	length = flag.Duration("for", 10*time.Second, "how long each load lasts")
	train  = flag.Bool("retrain", false, "keep the load on through a retraining, and measure only that")
)

func main() {
	flag.Usage = func() { fmt.Fprint(os.Stderr, usage); flag.PrintDefaults() }
	flag.Parse()
	proof := map[string]func(context.Context, string) error{"kill": kill, "replay": replay, "peer": peer, "load": load, "storm": storm, "console": console}[flag.Arg(0)]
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
