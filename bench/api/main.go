// Command api times the Go API for bench/speed.py. It trains on HISTORY, writes MODEL,
// and then ranks and learns each of the TICKETS that came next.
//
//	api HISTORY TICKETS MODEL
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"runtime"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/bench/figure"
	"github.com/firsthop/firsthop/ticket"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: api HISTORY TICKETS MODEL")
	}
	ctx := context.Background()
	var history *firsthop.History
	var model *firsthop.Model
	once("`Read`", func() (err error) {
		history, err = firsthop.Read(ctx, os.Args[1:2], firsthop.ReadOptions{})
		return err
	})
	once("`Train`", func() (err error) { model, err = firsthop.Train(ctx, history.Tickets, firsthop.Options{}); return err })
	once("`Save`", func() error { return model.Save(os.Args[3]) })
	history, model = nil, nil
	runtime.GC()
	once("`Load`", func() (err error) { model, err = firsthop.Load(os.Args[3]); return err })
	once("`Experts`", func() error { model.Experts(); return nil })
	next, err := firsthop.Read(ctx, os.Args[2:3], firsthop.ReadOptions{})
	if err == nil {
		err = follow(model, next.Tickets)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func once(name string, call func() error) {
	var times figure.Times
	if err := times.Take(call); err != nil {
		log.Fatal(err)
	}
	figure.Print(name, figure.Time(times[0]))
}

func follow(model *firsthop.Model, tickets []ticket.Ticket) error {
	var ranks, reasons, lessons figure.Times
	for i, t := range tickets {
		times, request := &ranks, firsthop.Request{Top: 3, Explain: i%2 == 1} // in turns, as a second ranking would find a warm cache
		if request.Explain {
			times = &reasons
		}
		if err := errors.Join(
			times.Take(func() error { model.Rank(t.AsFiled(), request); return nil }),
			lessons.Take(func() error { return model.Learn(t) }),
		); err != nil {
			return err
		}
	}
	for i, times := range []figure.Times{ranks, reasons, lessons} {
		name := []string{"`Rank`", "`Rank` with reasons", "`Learn`"}[i]
		figure.Print(name+": median, p99, slowest", figure.Time(times.At(0.5)), figure.Time(times.At(0.99)), figure.Time(times.At(1)))
	}
	return nil
}
