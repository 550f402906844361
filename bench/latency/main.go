// Latency times a model through the Go API: its loading, and then the ranking and learning of
// each of some tickets that it has not seen. bench/blend.py runs it.
//
//	latency MODEL TICKETS
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"slices"
	"time"

	"github.com/firsthop/firsthop"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: latency MODEL TICKETS")
	}
	history, err := firsthop.Read(context.Background(), os.Args[2:], firsthop.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	started := time.Now()
	model, err := firsthop.Load(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	figures := map[string]float64{"load_s": time.Since(started).Seconds()}

	milliseconds := map[string][]float64{}
	measure := func(name string, work func()) {
		started := time.Now()
		work()
		milliseconds[name] = append(milliseconds[name], 1000*time.Since(started).Seconds())
	}
	for _, t := range history.Tickets {
		measure("rank", func() { model.Rank(t.AsFiled(), firsthop.Request{Top: 3}) })
		measure("explain", func() { model.Rank(t.AsFiled(), firsthop.Request{Top: 3, Explain: true}) })
		measure("learn", func() {
			if err := model.Learn(t); err != nil {
				log.Fatal(err)
			}
		})
	}
	for name, times := range milliseconds {
		slices.Sort(times)
		figures[name+"_median_ms"], figures[name+"_p99_ms"] = times[len(times)/2], times[len(times)*99/100]
		figures[name+"_max_ms"] = times[len(times)-1]
	}
	if err := json.NewEncoder(os.Stdout).Encode(figures); err != nil {
		log.Fatal(err)
	}
}
