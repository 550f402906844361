package firsthop_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/ticket"
)

// pastTickets stands in for a desk's history. Text and a resolver are enough.
func pastTickets() []ticket.Ticket {
	var history []ticket.Ticket
	for range 100 {
		for _, t := range []ticket.Ticket{
			{Title: "VPN drops at home", Resolver: "ana", Resolution: "Renewed the certificate"},
			{Title: "Printer jams on floor two", Resolver: "bo", Resolution: "Replaced the roller"},
			{Title: "Invoice cannot be posted", Resolver: "chen", Resolution: "Opened the period"},
		} {
			t.ID = fmt.Sprint("INC", len(history))
			history = append(history, t)
		}
	}
	return history
}

func trainedModel() *firsthop.Model {
	model, err := firsthop.Train(context.Background(), pastTickets(), firsthop.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return model
}

func Example() {
	model, err := firsthop.Train(context.Background(), pastTickets(), firsthop.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ranking := model.Rank(ticket.Filed{Title: "My VPN drops again"}, firsthop.Request{Top: 1})
	fmt.Println(ranking.Experts[0].Expert)
	// Output: ana
}

func ExampleModel_Rank_explain() {
	ranking := trainedModel().Rank(ticket.Filed{Title: "The printer jams"}, firsthop.Request{Top: 1, Explain: true})
	best := ranking.Experts[0]
	similar := best.Reasons.Similar[0]
	fmt.Printf("%s resolved %q: %s\n", best.Expert, similar.Title, similar.Resolution)
	// Output: bo resolved "Printer jams on floor two": Replaced the roller
}

func ExampleModel_Threshold() {
	model := trainedModel()
	threshold, err := model.Threshold(0.8)
	if err != nil {
		log.Fatal(err)
	}
	for _, title := range []string{"Invoice cannot be posted", "Lost my umbrella somewhere"} {
		ranking := model.Rank(ticket.Filed{Title: title}, firsthop.Request{Top: 1})
		if ranking.Safe(threshold) {
			fmt.Println(title, "-> assign to", ranking.Experts[0].Expert)
		} else {
			fmt.Println(title, "-> leave to a dispatcher")
		}
	}
	// Output:
	// Invoice cannot be posted -> assign to chen
	// Lost my umbrella somewhere -> leave to a dispatcher
}

func ExampleModel_Learn() {
	model := trainedModel()
	for i := range 10 {
		closed := ticket.Ticket{ID: fmt.Sprint("NEW", i), Title: "Kubernetes pod evicted", Resolver: "dara"}
		if err := model.Learn(closed); err != nil {
			log.Fatal(err)
		}
	}
	ranking := model.Rank(ticket.Filed{Title: "Another Kubernetes pod was evicted"}, firsthop.Request{Top: 1})
	fmt.Println(ranking.Experts[0].Expert)
	// Output: dara
}

// Save and Load do the same with a file.
func ExampleParse() {
	var stored bytes.Buffer
	if err := trainedModel().Write(&stored); err != nil {
		log.Fatal(err)
	}
	model, err := firsthop.Parse(stored.Bytes())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Ranker(), "knows", len(model.Experts()), "experts")
	// Output: blend knows 3 experts
}
