package export

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/firsthop/firsthop/ticket"
)

// LineWriter returns a function that writes tickets in firsthop's own format, a batch at a time.
func LineWriter(w io.Writer) func([]ticket.Ticket) error {
	var lines bytes.Buffer
	encoder := jsontext.NewEncoder(&lines, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.Deterministic(true))
	return func(tickets []ticket.Ticket) error {
		for i := range tickets {
			if err := json.MarshalEncode(encoder, &tickets[i]); err != nil {
				return err
			}
			if lines.Len() > blockSize || i == len(tickets)-1 {
				if _, err := lines.WriteTo(w); err != nil {
					return err
				}
			}
		}
		return nil
	}
}
