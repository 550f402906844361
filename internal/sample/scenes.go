package sample

import "github.com/firsthop/firsthop/ticket"

// Scene is a new ticket for the default desk that shows something.
type Scene struct {
	Caption string
	Ticket  ticket.Filed
	// Explain says that the reasons are worth showing.
	Explain bool
	// Bounced says that the previous scene's first choice has had the ticket.
	Bounced bool
}

// Scenes lists the tickets of the demonstration.
func Scenes() []Scene {
	from := func(site, channel string) map[string]string {
		return map[string]string{"site": site, "channel": channel, "priority": "normal"}
	}
	vague := ticket.Filed{
		ID: "NEW-3", Title: "Not working", Description: "Nothing I try helps.",
		Type: "Other", Reporter: "jon_costa", Fields: from("Lyon", "phone"),
	}
	return []Scene{
		{Caption: "A request, with the reasons for the first choice", Explain: true, Ticket: ticket.Filed{
			ID: "NEW-1", Title: "Got a strange mail about gift cards", Description: "It claims to be from our director. I opened the attachment.",
			Type: "Email", Reporter: "kira_diaz", Fields: from("Pune", "portal"),
		}},
		{Caption: "An alert", Ticket: ticket.Filed{
			ID: "NEW-2", Title: "ORA-01653 on db-erp-02", Description: "The alert log of db-erp-02 reports ORA-01653.",
			Type: "Alert", Reporter: "monitoring", Fields: from("Leeds", "alert"),
		}},
		{Caption: "A ticket that says too little", Ticket: vague},
		{Caption: "The same, after that first choice has passed it on", Ticket: vague, Bounced: true},
	}
}
