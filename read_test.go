package firsthop_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/firsthop/firsthop"
)

func ExampleReadFrom() {
	export := strings.NewReader(`Number;Opened;Short description;State;Assigned to
INC1;13/03/2026 09:00;VPN drops;Closed;Ana
INC2;02/04/2026 10:30;Printer jams;New;Unassigned
`)
	history, err := firsthop.ReadFrom(context.Background(), "incident.csv", export, firsthop.ReadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range history.Tickets {
		fmt.Printf("%s, %s, %s: %s %q\n", t.ID, t.Created.Format("2 Jan"), t.Title, t.Status, t.Resolver)
	}
	// Output:
	// INC1, 13 Mar, VPN drops: closed "Ana"
	// INC2, 2 Apr, Printer jams: open ""
}
