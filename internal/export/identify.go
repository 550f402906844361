package export

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/firsthop/firsthop/ticket"
)

// rowID is the id of a row that has none: its number, and a checksum that keeps apart the same row of two files.
const rowID = "row-%d-%06x"

// Identify gives each ticket without an id of its own one that comes from what was filed. Unlike
// a row's number, it stays the same in the next export, and differs in that of another month.
func Identify(tickets []ticket.Ticket) {
	counts := map[string]int{}
	for i := range tickets {
		t := &tickets[i]
		if t.ID != "" && !isRowID(t.ID) {
			continue
		}
		filed := fmt.Appendf(nil, "%d %q %q", t.Created.Unix(), t.Title, t.Description)
		if t.Created.IsZero() { // nothing else tells it from its like
			filed = append(filed, t.Resolver...)
		}
		sum := sha256.Sum256(filed)
		t.ID = fmt.Sprintf("ticket-%x", sum[:6])
		if counts[t.ID]++; counts[t.ID] > 1 {
			t.ID += fmt.Sprint("~", counts[t.ID])
		}
	}
}

func isRowID(id string) bool {
	if !strings.HasPrefix(id, "row-") {
		return false
	}
	var number, checksum int
	_, err := fmt.Sscanf(id, rowID, &number, &checksum)
	return err == nil && id == fmt.Sprintf(rowID, number, checksum)
}
